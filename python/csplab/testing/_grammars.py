"""The phrases and table columns that each kind of sheet may be written in."""

from csplab.testing._phrases import Column, Grammar

_NUMBER = Column("number", "number")
_NUMBERS = {"#": _NUMBER, "step": _NUMBER, "no": _NUMBER}
_NUMBERED = ["<number> ./)/:", "step/# <number>"]
_DOMAIN = [
    "<var> :/=/has/in/\u2208 <values>",
    "d/dom/domain/domains (/[ <var> )/] :/= <values>",
    "domain of <var> :/=/is <values>",
]
_DOMAINS = ["initial/final? domains :/=? <domains>", "<domains>"]

_UNDO = "backtrack/backtracking/backjump/undo/unassign"
_REMOVE = "removed/removes/remove/removing/deleted/pruned/prunes/prune"
_REJECTED = "conflict/rejected/fails"
SEARCH = Grammar(
    {
        "number": [*_NUMBERED, "move <number> :"],
        "move": [
            "assign/assigning/assigned/set/move/pick/choose :? <var> takes/=/->/to/: =? <value>",
            "<var> takes/gets/-> <value>",
        ],
        "equals": ["<var> :? = <value>"],
        "try": ["try/trying :? <var> =/->/: <value>", f"<var> = <value> :/,/-/->? {_REJECTED}"],
        "undo": [f"{_UNDO}? :? <var> gives up <value>", f"{_UNDO} :? from/on? <var> = <value>"],
        "undo_variable": [f"{_UNDO} :? from/on? <var>"],
        "back": [_UNDO, f"{_UNDO} to <var>"],
        "conflict_set": ["backjump? with? the? conflict set :/=? <vars>"],
        "loses": ["<var> loses/lost <values>", f"{_REMOVE} from <var> :? <values>"],
        "removed_from": [f"{_REMOVE} <values> from <var>"],
        "pruned": [f"{_REMOVE} :/=? <domains>"],
        "count": ["prunes <number> value/values"],
        "domain": _DOMAIN,
        "domains": _DOMAINS,
        "wiped": ["<vars> has/have no value/values left", "<vars> is/are wiped out"],
        "more_wiped": ["<vars> and <number> more have no value left"],
        "dead_end": ["a? dead end", "wipe -? out", "wipeout"],
        "solved": ["solved"],
        "assignment": ["assignment/solution :/= <assignment>"],
        "cut_short": ["cut short by max_steps"],
        "remark": ["start/initial/initially/done/ok", _REJECTED, "no solution"],
    },
    _NUMBERS
    | dict.fromkeys(["", "move", "assign", "assignment", "action"], Column("", ""))
    | dict.fromkeys(["variable", "var"], Column("variable", "var"))
    | dict.fromkeys(["pruned", "removed"], Column("pruned", "domains"))
    | {"value": Column("value", "value"), "domains": Column("domains", "domains")},
)

_ADD = "added/adds/add/adding/enqueue/enqueued/requeue/requeued"
_ARC, _REMOVED, _ADDED = Column("arc", "arc"), Column("removed", "values"), Column("added", "arcs")
AC3 = Grammar(
    {
        "number": _NUMBERED,
        "arc": [
            "revise/revising/revised/pop/popped/check/checking/processing/arc arc? :/=? <arc>",
            "<marked_arc>",
        ],
        "removed": [f"{_REMOVE} :/=? <values>"],
        "loses": ["<var> loses/lost <values>", f"{_REMOVE} from <var> :? <values>"],
        "removed_from": [f"{_REMOVE} <values> from <var>"],
        "unchanged": ["nothing is? removed", "no change/changes", "unchanged"],
        "added": [f"{_ADD} :/=? <arcs> to? the? queue?"],
        "added_count": ["<number> arc/arcs added"],
        "queue": ["initial? queue/agenda :/=/is? <arcs>"],
        "domain": _DOMAIN,
        "domains": _DOMAINS,
        "wipe_out": ["wipes it out", "a? domain is? wiped out", "wipe -? out", "wipeout"],
        "emptied": ["the queue is empty"],
        "cut_short": ["cut short by max_steps"],
        "remark": ["the end", "done"],
    },
    _NUMBERS
    | dict.fromkeys(["arc", "revise", "revised"], _ARC)
    | dict.fromkeys(["removed", "deleted", "pruned"], _REMOVED)
    | dict.fromkeys(["added", "enqueued", "requeued"], _ADDED)
    | dict.fromkeys(["queue", "agenda"], Column("queue", "arcs"))
    | dict.fromkeys(["domain", "domains", "left", "remaining"], Column("left", "values")),
    ["# arc removed added queue", "arc removed added queue"],
)

_BOARD = Column("assignment", "assignment")
REPAIRS = Grammar(
    {
        "number": _NUMBERED,
        "variable": ["variable/var/pick/picked/repair/repairing :/=? <var>"],
        "value": ["new? value/choose/chose/takes :/=? <value>"],
        "move": ["move/set? <var> takes/keeps/gets/=/->/to <value>"],
        "conflicts": [
            "total? conflicts/total :/=? <number>",
            "leaves? <number> conflict/conflicts",
        ],
        "scores": ["scores/conflicts :/=? <scores>"],
        "start": ["start/initial :/= <assignment>"],
        "assignment": ["assignment/board/boardstate/solution :/= <assignment>"],
        "solved": ["solved"],
        "unsolved": ["not solved"],
        "best": ["at best <number> conflict/conflicts"],
        "remark": ["the end", "done"],
    },
    _NUMBERS
    | dict.fromkeys(["variable", "var", "column"], Column("variable", "var"))
    | dict.fromkeys(["value", "row"], Column("value", "value"))
    | dict.fromkeys(["conflicts", "total"], Column("conflicts", "number"))
    | {"scores": Column("scores", "scores"), "assignment": _BOARD, "board": _BOARD},
    ["# variable scores value conflicts", "variable scores value conflicts", "# variable value"],
)

TREE = AC3._replace(
    phrases={
        "order": ["order :/= <vars>"],
        "move": ["assign? :? <var> =/takes <value>"],
        **AC3.phrases,
        "remark": ["backward/forward pass", "there is no solution", *AC3.phrases["remark"]],
    }
)
