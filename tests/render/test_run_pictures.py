"""The pictures of graphs, revisions, backjumps, repairs and comparisons say what the runs do."""

import re
from itertools import pairwise

import networkx
import pytest
from csplab import GraphColoring, Queens, Sudoku, compare
from csplab._render.canvas import svg
from csplab._render.pictures import network
from support.drawings import COURSES, TIMES, drawing, middle, texts, timetable, week, words
from support.helpers import problem_with


def cards(view):
    """Each card's name with the values on it that are not pruned, and those that just were."""
    found = {}
    for row in drawing(view).findall(".//{*}g[@aria-label]"):
        chips = [group for group in row if group.tag.endswith("g") and not group.attrib]
        if chips and all(len(texts(chip)) == 1 for chip in chips):
            name = re.split(":| =", row.get("aria-label"))[0]
            left = [texts(chip)[0] for chip in chips if not chip[0].get("stroke-dasharray")]
            lost = [texts(chip)[0] for chip in chips if chip[0].get("stroke") == svg.ORANGE]
            found[name] = left, lost
    return found


def nearest(point, labels):
    return min(labels, key=lambda label: abs(middle(label) - point)).text


def ends(path):
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", path.get("d"))]
    return complex(*numbers[:2]), complex(*numbers[-2:])


def test_a_graph_has_the_unassigned_variables_their_domains_and_a_box_for_a_wide_constraint():
    state = GraphColoring.australia().start({"SA": "red"})
    left = {name: values for name, (values, _) in cards(state.graph()).items()}
    assert left == {name: state.domains[name] for name in state.unassigned}
    assert drawing(state.graph()).find("{*}path").get("d").count("M") == 4
    problem = timetable()
    assert "one lecture at a time in the big hall" in words(problem.graph())
    assert "big hall" not in words(problem.start({"cell 1": TIMES[1]}).graph())


def test_highlighted_constraints_are_named_and_others_are_not():
    problem = timetable()
    names = [constraint.name for constraint in problem.constraints]
    for chosen in ([1], [2], [1, 2]):
        said = words(network.picture(problem._definition, highlight=chosen))
        assert [index for index in (1, 2) if names[index] in said] == chosen
    for constraint in problem.constraints:
        assert constraint.name in words(constraint)
        assert list(cards(constraint)) == constraint.variables


def test_a_highlighted_constraint_is_drawn_even_if_the_graph_is_cut():
    problem = Queens(200)
    picture = network.picture(problem._definition, highlight=[len(problem.constraints) - 1])
    for said in ("column 199", "columns 198 and 199", "Only 40 of 200 variables"):
        assert said in words(picture)


def points_on(path):
    corners = [complex(*map(float, pair.split())) for pair in path.get("d")[1:].split("L")]
    return [a + (b - a) * at / 50 for a, b in pairwise(corners) for at in range(51)]


def covers(rect, point, margin=0):
    away = point - middle(rect)
    sizes = float(rect.get("width")), float(rect.get("height"))
    return all(abs(far) < size / 2 + margin for far, size in zip((away.real, away.imag), sizes))


@pytest.mark.parametrize("seed", range(8))
def test_a_marked_line_passes_no_other_card_and_its_label_is_on_it_alone(seed):
    graph = networkx.gnm_random_graph(12, 24, seed)
    problem = problem_with([f"Exam {name}" for name in graph], range(8))
    for a, b in graph.edges:
        problem.add_all_different([f"Exam {a}", f"Exam {b}"], name=f"{a} apart from {b}")
    root = drawing(network.picture(problem._definition, highlight=range(0, 24, 3)))
    boxes = root.findall("{*}rect[@rx='10']")
    lines = list(map(points_on, root.findall("{*}path[@stroke-width='3.5']")))
    for line in lines:
        assert sum(any(covers(card, point) for point in line) for card in boxes) == 2
    for label in root.findall("{*}rect[@rx='4']"):
        assert sum(any(covers(label, point) for point in line) for line in lines) == 1
        reach = complex(float(label.get("width")), float(label.get("height"))) / 2
        corners = [
            middle(label) + way for way in (reach, -reach, reach.conjugate(), -reach.conjugate())
        ]
        assert not any(covers(card, corner, 3) for card in boxes for corner in corners)


def test_a_graph_too_large_to_read_is_cut_down_to_the_arc():
    for revision in week().ac3(max_steps=12)[::5]:
        assert set(cards(revision)) == set(revision.arc)
    assert len(cards(week().ac3(max_steps=1))) == 8


def test_each_revision_shows_its_arc_what_it_removed_and_the_queue():
    problem = problem_with("ABC", range(1, 5))
    for pair in ("AB", "BC"):
        problem.add_constraint(lambda a, b: a < b, pair)
    for revision in problem.ac3(requeue_reverse=True):
        x, root = revision.arc[0], drawing(revision)
        assert cards(revision) == {
            name: (list(map(str, left)), list(map(str, revision.removed)) if name == x else [])
            for name, left in revision.domains.items()
        }
        names = [text for text in root.findall(".//{*}text") if text.text in list("ABC")]
        arrow = root.find(f".//{{*}}path[@stroke='{svg.ORANGE}'][@stroke-width='3.5']")
        assert tuple(nearest(end - 12j, names) for end in ends(arrow)) == revision.arc
        queue = [text[1:5:3] for text in texts(root) if re.fullmatch(r"\(., .\)( new)?", text)]
        assert queue == ["".join(arc) for arc in revision.queue]


def test_a_sudokus_arc_is_shown_on_its_grid():
    revision = Sudoku("1" + "." * 80).ac3(max_steps=30)[29]
    frames = drawing(revision).findall(".//{*}rect[@stroke-width='3'][@width='47']")
    squares = {f.get("stroke"): (middle(f) - 22 - 22j) / 49 - 0.5 - 0.5j for f in frames}
    assert (squares[svg.ORANGE], squares[svg.BLUE]) == tuple(complex(*at) for at in revision.arc)


def test_an_arrow_goes_from_each_dead_end_to_the_assignment_that_it_blames():
    trace = Queens(8).trace(inference="none", backjump=True)
    standing, expected = [], []
    for number, step in enumerate(trace, 1):
        if step.conflict_set is not None and step.variable not in step.conflict_set:
            expected.append((standing[-1], standing[max(step.conflict_set)]))
        standing = [*standing, number] if step.kind == "assign" else standing[:-1]
    root = drawing(trace)
    nodes = {int(g.get("data-step")): g.find("{*}rect") for g in root.findall("{*}g[@data-step]")}
    drawn = [
        tuple(min(nodes, key=lambda node: abs(middle(nodes[node]) - end)) for end in ends(arrow))
        for arrow in root.findall("{*}g[@data-jump]/{*}path[@stroke]")
    ]
    assert drawn == expected != []


def tried_by_hand(size, rows=()):
    """The rows that plain backtracking tries, each with whether it is rejected."""
    for row in range(size):
        column = len(rows)
        rejected = any(abs(row - other) in (0, column - at) for at, other in enumerate(rows))
        yield str(row), rejected
        if not rejected and column + 1 < size:
            yield from tried_by_hand(size, (*rows, row))


def test_rejected_values_are_leaves_if_asked():
    trace = Queens(4).trace(inference="none", all_solutions=True)
    for rejected in (True, False):
        groups = drawing(trace.to_svg(rejected=rejected)).findall("{*}g[{*}title]")
        drawn = [(texts(group)[0], not group.get("data-step")) for group in groups]
        assert drawn == [node for node in tried_by_hand(4) if rejected or not node[1]]


def test_rejected_values_skip_the_pruned_ones_and_many_make_one_leaf():
    trace = Queens(6, prune_diagonals=False).trace(max_steps=14)
    root, before = drawing(trace.to_svg(rejected=True)), trace[0].domains
    leaves = []
    for group in root.findall("{*}g[{*}title]")[1:]:
        if not group.get("data-step"):
            leaves.append(int(texts(group)[0]))
            continue
        step = trace[int(group.get("data-step")) - 1]
        if trace[int(group.get("data-step")) - 2].kind == "assign":
            before = trace[int(group.get("data-step")) - 2].domains
            assert leaves == [row for row in before[step.variable] if row < step.value]
        leaves = []
    problem = problem_with("xy", range(1000))
    problem.add_linear({"x": -1, "y": 1}, ">=", 999)
    assert "0 and 998 more" in words(problem.trace(inference="none").to_svg(rejected=True))


def test_a_repair_has_its_scores_on_the_squares_or_on_the_values():
    for repair in Queens(8).repairs(seed=1)[:6]:
        scores = {}
        for text in drawing(repair).find("{*}g").findall("{*}text"):
            square = (middle(text) - 22 - 22j) / 40
            if text.text.isdigit() and min(square.real, square.imag) > 0:
                scores[int(square.real), int(square.imag)] = int(text.text)
        assert scores == {(repair.variable, row): n for row, n in repair.scores.items()}
    repair = timetable().repairs(dict.fromkeys([*COURSES, "Databases"], TIMES[0]))[0]
    assert {f"{time}: {n}" for time, n in repair.scores.items()} <= set(texts(drawing(repair)))


def test_conflicts_are_plotted_over_time():
    run = Queens(8).repairs(seed=1)
    dots = [middle(drawing(repair).find(".//{*}circle[@r='6']")) for repair in run]
    across, up = (dots[-1] - dots[0]).real / (len(run) - 1), (dots[-1] - dots[0]).imag
    assert across > 0 < up
    for place, (dot, repair) in enumerate(zip(dots, run)):
        expected = dots[0] + complex(across * place, up * (1 - repair.conflicts / run[0].conflicts))
        assert abs(dot - expected) < 0.1


def test_the_tree_algorithm_shows_both_passes():
    problem = problem_with("ABC", range(1, 5))
    for pair in ("AB", "BC"):
        problem.add_constraint(lambda a, b: a < b, pair)
    run = problem.tree_trace()
    left = {name: values for name, (values, _) in cards(run).items()}
    assert left == {"A": ["1", "2"], "B": ["1", "2", "3"], "C": ["1", "2", "3", "4"]}
    assert "1 (B, C) 4 2 (A, B) 3, 4" in words(run)
    filled = drawing(run).findall(f".//{{*}}rect[@fill='{svg.BLUE}']/..")
    assert [int(texts(chip)[0]) for chip in filled] == list(run.solution.values())
    problem.add_linear({"A": 1}, ">", 2)
    assert "no solution" in words(problem.tree_trace())


@pytest.mark.parametrize("name", ["mine", "forward checking with my own order, ties to the left"])
def test_a_comparison_keeps_its_names_and_has_tried(name):
    table = compare(Queens(8), strategies={name: {"inference": "none"}, "other": {}})
    lines = str(table).split("\n")
    assert len(set(map(len, lines))) == 1
    assert lines[1].split()[-5:-3] == ["876", "113"]
    assert lines[1].startswith(name)
    assert name in words(table)
    assert "tried 876" in words(table)
