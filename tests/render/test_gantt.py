"""Gantt charts, read back from their rows and their pictures."""

import pickle
import random
from collections import defaultdict
from itertools import pairwise

import pytest
from csplab import Gantt, ModelError, Problem, cumulative, gantt, no_overlap
from csplab._render.canvas import pdf, svg
from csplab._render.canvas.lettering import width_of
from csplab._render.pictures import gantt as chart
from csplab._render.pictures.gantt import Lane, Task
from support.drawings import drawing, middle, texts, words


def bars_of(view):
    groups = drawing(view).findall(".//{*}g[{*}title]")
    return {group.findtext("{*}title").split(":")[0]: group[1] for group in groups}


def groups_of(view):
    """The key's text for each bar's color."""
    key = {a.get("fill"): b.text for a, b in pairwise(drawing(view)) if a.get("rx") == "3"}
    return [key.get(bar.get("fill")) for bar in bars_of(view).values()]


def shop():
    problem = Problem()
    start = problem.array("start", (["A", "<b>"], 2), range(20))
    oven = problem.array("oven", (["A", "<b>"], 2), ["gas", "wood"])
    problem.add(no_overlap(start, 4, present=oven == each) for each in ("gas", "wood"))
    problem.add(start == [[0, 4], [8, 0]], oven == [["gas", "gas"], ["gas", "wood"]])
    return problem.solve(), oven


@pytest.mark.parametrize("origin", [0, -7, 10**12])
def test_bars_lie_at_their_times_and_never_on_each_other(origin):
    chance = random.Random(1)
    tasks = [Task(f"t{n}", origin + chance.randrange(30), chance.randint(1, 9)) for n in range(25)]
    bars = bars_of(chart.picture([Lane("crew", 25, tasks)]))
    unit = float(bars["t0"].get("width")) / tasks[0].duration
    for task in tasks:
        bar, start = bars[task.label], (task.start - tasks[0].start) * unit
        assert float(bar.get("x")) - float(bars["t0"].get("x")) == pytest.approx(start, abs=0.5)
        assert float(bar.get("width")) == pytest.approx(task.duration * unit, abs=0.5)
        at_once = [t for t in tasks if t.start <= task.start < t.start + t.duration]
        assert len({bars[other.label].get("y") for other in at_once}) == len(at_once)


def test_a_load_adds_up_and_demands_are_explained_where_they_differ():
    tasks = [Task("a", 0, 20, 1), Task("b", 5, 1, 2), Task("c", 9, 2, 4)]
    root = drawing(chart.picture([Lane("crew", 4, tasks)]))
    loads = [rect for rect in root.findall("{*}g/{*}rect") if not rect.get("stroke")]
    heights = [float(rect.get("height")) for rect in loads]
    assert [round(height / heights[0]) for height in heights] == [1, 3, 1, 5, 1]
    assert [rect.get("fill") == svg.ALARM for rect in loads] == [False, False, False, True, False]
    assert "c \u00d74" in texts(root) and "how much of the resource" in " ".join(texts(root))
    assert "\u00d7" not in words(chart.picture([Lane("crew", 4, tasks[:1])]))


@pytest.mark.parametrize("first", [0, 500, 995])
def test_short_bars_are_named_below_in_order_and_apart(first):
    names = [f"step {n}" for n in range(5)]
    tasks = [Task(name, first + n, 1) for n, name in enumerate(names)]
    root = drawing(chart.picture([Lane("a", None, tasks), Lane("b", None, [Task("all", 0, 1000)])]))
    xs = [middle(text).real for text in root.findall(".//{*}text") if text.text in names]
    assert len(xs) == 5 and 80 < xs[0] < xs[-1] < 742
    assert all(b - a >= width_of(names[0], 12) for a, b in pairwise(xs))


def test_too_many_short_bars_are_listed_with_their_times():
    tasks = [Task(f"t{n}", 3 * n, 1) for n in range(200)]
    said = words(chart.picture([Lane("a", None, tasks)]))
    assert all(f"t{n} at {3 * n}" in said for n in range(200))


def test_rows_have_present_tasks_in_lanes_named_by_their_machines():
    assert [tuple(row.values()) for row in gantt(shop()[0]).rows] == [
        ("oven gas", "A, 0", 0, 4, 1, "A"),
        ("oven gas", "A, 1", 4, 8, 1, "A"),
        ("oven gas", "<b>, 0", 8, 12, 1, "<b>"),
        ("oven wood", "<b>, 1", 0, 4, 1, "<b>"),
    ]


def test_tasks_that_hold_nothing_are_left_out():
    problem = Problem()
    starts = [*problem.vars("abcd", [1]), 7]
    held = cumulative(starts, [2, 0, 2, 2, 1], [3, 1, 0, 1, 1], 5, present=[1, 1, 1, 0, 1])
    problem.add(held, cumulative(starts[:3], [2, 0, 2], [3, 1, 0], 4), name="crew")
    assert str(gantt(problem.solve())).split("\n") == [
        "crew 1 of 2, with capacity 5:",
        "  a: 1 to 3, uses 3",
        "  fixed: 7 to 8, uses 1",
        "crew 2 of 2, with capacity 4:",
        "  a: 1 to 3, uses 3",
    ]


def test_colors_go_by_job_or_by_the_users_groups():
    solution, oven = shop()
    assert groups_of(gantt(solution)) == ["A", "A", "<b>", "<b>"]
    for color in [
        oven,
        solution[oven],
        lambda name: oven[name[1:]],
        {"A": "gas", "<b>": "wood", ("<b>", 0): "gas"},
        defaultdict(lambda: "gas", {("start", "<b>", 1): "wood"}),
    ]:
        twin = pickle.loads(pickle.dumps(gantt(solution, color=color)))
        assert groups_of(twin) == ["gas", "gas", "gas", "wood"]
    assert groups_of(gantt(solution, color={"A": 1, "<b>": float("nan")})) == ["1", "1", None, None]
    assert bars_of(gantt(solution, color=lambda name: "navy"))["A, 0"].get("fill") == "#000080"


@pytest.mark.parametrize(
    ("ticks", "labels"),
    [
        ({0: "noon", 4: "<i>", 16: "due"}, ["noon", "<i>", "due"]),
        ([7, 4, 1], ["1", "4", "7"]),
        (4, ["0", "4", "8", "12"]),
    ],
)
def test_ticks_are_the_users_own(ticks, labels):
    drawn = gantt(shop()[0], ticks=ticks)
    found = drawing(drawn).findall("{*}text")[:-2]
    assert [text.text for text in found] == labels
    assert middle(found[1]).real == float(bars_of(drawn)["A, 1"].get("x"))


@pytest.mark.parametrize(
    ("options", "error", "said"),
    [
        ({"color": "red"}, TypeError, "color must be a mapping"),
        ({"color": {("A", 0): 1}}, ModelError, r"nothing for the task start\[A, 1\]"),
        ({"ticks": 0}, ModelError, "at least 1"),
        ({"ticks": "Mon"}, TypeError, "ticks must be a mapping"),
        ({"ticks": ["Mon"]}, TypeError, "a tick is at a time"),
        ({"ticks": [float("nan")]}, ModelError, "cannot be at nan"),
    ],
)
def test_bad_options(options, error, said):
    with pytest.raises(error, match=said):
        gantt(shop()[0], **options)


def test_an_older_pickle_has_only_lanes():
    old = Gantt.__new__(Gantt)
    vars(old).update(_lanes=[("crew", 2, [("a", 0, 3, 2)])])
    assert "a \u00d72" in words(old) and old.rows[0]["end"] == 3


def test_empty_flat_and_huge_data():
    pictures = [
        chart.picture([], 5),
        chart.picture([Lane("idle", 0, []), Lane("<b>", None, [Task("<i>", 3, 0)])]),
        chart.picture([Lane("long", None, [Task("a", 0, 10**15)])], 1),
        chart.picture([], dict.fromkeys(range(50_000), "tick")),
        chart.picture(
            [Lane(str(n), None, [Task(str(t), t, 1) for t in range(50)]) for n in range(50)]
        ),
    ]
    for picture in pictures:
        assert len(picture.svg()) < 800_000
        assert picture.width < 900
        assert pdf.encoded(picture.svg())
    assert "Only 600 of 2,500 tasks" in words(pictures[-1])
