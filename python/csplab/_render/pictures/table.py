"""Any problem's variables, as a table of their domains."""

from csplab._render.canvas import marks, svg
from csplab._render.canvas.lettering import widest, wrapped
from csplab._render.canvas.svg import Box, Picture
from csplab._render.pictures import chips
from csplab._render.pictures.scene import Scene

MAX_ROWS = 40
#: A domain is drawn whole if it has up to so many values, and otherwise with fewer.
MAX_WHOLE, MAX_CHIPS = 40, 16
_NAMES, _VALUES = 170, 380
#: In a table that would be wider, each name goes above its values.
_WIDTH = 480


def listing(scene: Scene, start: int, end: int, limit: int) -> list[str]:
    lines = [scene.described(var) for var in range(start, min(end, start + limit))]
    hidden = end - start - len(lines)
    return [*lines, f"... and {hidden:,} more variables, not shown"] if hidden > 0 else lines


def picture(scene: Scene) -> Picture:
    size = scene.variables.size
    shown = range(min(size, MAX_ROWS))
    names = [wrapped(scene.names.variable(var), _NAMES, 14, bold=True) for var in shown]
    indent = 22 + max((widest(lines, 14, bold=True) for lines in names), default=0)
    if is_stacked := indent + _declared_width(scene, shown) > _WIDTH:
        names = [wrapped(scene.names.variable(var), _VALUES, 14, bold=True) for var in shown]
        indent = 0
    table = Picture(indent, 0, "Table of domains. " + "; ".join(listing(scene, 0, size, 12)))
    used: set[str] = set()
    rules = []
    for var, lines in enumerate(names):
        values, top = _values(scene, var, used), table.height
        color, tall = svg.ALARM if scene.is_wiped_out(var) else svg.INK, len(lines) * svg.LINE
        if is_stacked:
            height, wide = tall + values.height + 16, widest(lines, 14, bold=True)
            name = Box(wide / 2, top + 5 + tall / 2, wide + 10, tall + 4)
            table.lines(0, name.y, lines, 14, color, anchor="start", bold=True)
            table.insert(values, 0, top + tall + 11)
            table.width = max(table.width, wide, _VALUES)
        else:
            height = max(values.height, tall) + 10
            name = Box(indent / 2 - 5, top + height / 2, indent - 6, height - 4)
            table.lines(indent - 16, name.y, lines, 14, color, anchor="end", bold=True)
            table.insert(values, indent, top + (height - values.height) / 2)
        table.places[var] = name
        if scene.moved_last(var):
            marks.ring(table, name)
        table.height = top + height
        rules.append(table.height)
    for y in rules[:-1]:
        table.line((0, y), (table.width, y), svg.RULE)
    table.legend(chips.key(used))
    for line in listing(scene, len(names), size, 0) if size else ["(no variables)"]:
        table.note(line)
    return table


def _declared_width(scene: Scene, shown: range) -> float:
    """Of the widest row of values before any move, so that it is the same all through a run."""
    if scene.domains is None and scene.assignment is not None:
        return 0
    rows = (range(min(scene.variables.domain(var).size, MAX_CHIPS)) for var in shown)
    widths = (
        sum(chips.width(scene.names.value(var, value)) + chips.GAP for value in row)
        for var, row in enumerate(rows)
    )
    return min(_VALUES, max(widths, default=0))


def _values(scene: Scene, var: int, used: set[str]) -> Picture:
    held, declared = scene.value(var), scene.variables.domain(var).size
    if held is not None:
        return chips.domain(scene, var, [held], _VALUES, used)
    values = scene.shown(var, MAX_WHOLE if declared <= MAX_WHOLE else MAX_CHIPS)
    row = chips.domain(scene, var, values, _VALUES, used)
    if scene.is_wiped_out(var):
        used.add("wiped out")
        marks.wiped_out(row, row.width + 16, chips.HEIGHT / 2, 18)
        row.width += 28
    elif len(values) < declared:
        size, last = scene.size(var), scene.names.value(var, scene.runs(var)[-1][1] - 1)
        is_cut = scene.runs(var)[-1][1] - 1 not in values
        counts = [f"\u2026 to {last}: {size:,} in all"] if is_cut else []
        counts += [f"{declared - size:,} pruned"] if size < declared else []
        row.note("; ".join(counts))
    return row
