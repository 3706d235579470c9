"""Tours and fleets, read back from their text, their data and their pictures."""

import pickle
import re

import pytest
from csplab import ModelError, Problem, Route, route, routes, subcircuit
from csplab._render.canvas import pdf, svg
from support.drawings import drawing, middle, texts, words

PLACES = ["van", "bike", "cart", "mill", "<b>", "inn"]
TOWN = {"mill": (2, 1), "<b>": (-1, 2), "inn": (3, 0)}


def fleet(shape=PLACES):
    """The circuit takes the depots in the order 0, 2, 1, and the second stays at home."""
    problem = Problem()
    after = problem.array("after", shape, range(6))
    problem.add(routes(after, 3, [3, 4, 2], 50), after == [5, 0, 4, 2, 1, 3])
    return problem.solve()


def test_a_route_follows_its_order_with_y_up():
    points, order = [(0, 0), (4, 0), (4, 3), (0, 3)], [0, 2, 1, 3]
    root = drawing(Route(order, points, list("abcd")))
    labels = root.findall("{*}g/{*}text")
    starts = [
        complex(*map(float, re.findall(r"-?[\d.]+", leg.get("d"))[:2]))
        for leg in root.findall(f"{{*}}g/{{*}}path[@stroke='{svg.BLUE}']")
    ]
    assert [min(labels, key=lambda t: abs(middle(t) - at)).text for at in starts] == list("acbd")
    assert starts[0].imag > starts[3].imag


def test_each_vehicle_has_a_line_a_load_and_a_color():
    drawn = pickle.loads(pickle.dumps(route(fleet())))
    assert str(drawn).split("\n") == [
        "van: depot -> inn -> mill -> depot (load 5 of 50)",
        "bike: not used",
        "cart: depot -> <b> -> depot (load 4 of 50)",
    ]
    assert (drawn.stops, drawn.loads) == ([["inn", "mill"], [], ["<b>"]], [5, 0, 4])
    root = drawing(drawn)
    legs = [leg.get("stroke") for leg in root.findall("{*}g/{*}path[@stroke]")]
    assert [legs.count(color) for color in dict.fromkeys(legs)] == [3, 2]
    assert {"van, load 5 of 50", "bike, not used", "<b>"} <= set(texts(root))
    assert texts(root).count("depot") == 1


def test_points_go_by_list_or_label_with_one_depot_or_each():
    expected = route(fleet(), [(0, 0), *TOWN.values()]).to_svg()
    for points in [
        [(0, 0)] * 3 + list(TOWN.values()),
        {**dict(reversed(TOWN.items())), "depot": (0, 0)},
        {**TOWN, "van": (0, 0)},
        {**TOWN, "elsewhere": (9, 9), **dict.fromkeys(PLACES[:3], (0, 0))},
        dict(enumerate([(0, 0), *TOWN.values()])),
    ]:
        assert route(fleet(), points).to_svg() == expected
    assert route(fleet()).to_svg() != expected


def test_numbered_places_take_their_labels_from_the_points():
    assert route(fleet(6)).stops == [[5, 3], [], [4]]
    said = str(route(fleet(6), {"shop": (0, 0), **TOWN}))
    assert said.startswith("vehicle 1: shop -> inn -> mill -> shop")


@pytest.mark.parametrize(
    ("points", "said"),
    [
        (list(TOWN.values()), "3 points for 6 places; or give the depot's"),
        (TOWN, "for the depot"),
        ({"shop": (0, 0), "mill": (1, 1), "<b>": (1, 2), "in": (2, 2)}, "'inn'; did you mean 'in'"),
        ([(0, 0), (1, 1), (2, 2), "ab"], "a pair of numbers"),
    ],
)
def test_bad_points(points, said):
    with pytest.raises(ModelError, match=said):
        route(fleet(), points)


@pytest.mark.parametrize(
    ("successors", "said"),
    [([0, 3, 2, 1], "b -> d -> b\nleft out: a, c"), ([0, 1, 2, 3], "left out: a, b, c, d")],
)
def test_a_subcircuit_says_what_it_leaves_out(successors, said):
    problem = Problem()
    after = problem.array("after", list("abcd"), range(4))
    problem.add(subcircuit(after), after == successors)
    assert str(drawn := route(problem.solve())) == said
    assert {*"abcd", "left out"} <= set(texts(drawing(drawn)))


def test_an_older_pickle_has_no_fleet():
    old = Route.__new__(Route)
    vars(old).update(order=[0, 2, 1], _points=None, _labels=list("abc"))
    assert (old.stops, old.loads) == ([list("acb")], []) and "the first stop" in words(old)


def test_empty_flat_and_huge_data():
    for size, points in [(0, None), (1, None), (3, [(1, 1)] * 3), (20_001, None)]:
        drawn = Route(list(range(size)), points, list(range(size))).to_svg()
        assert len(drawn) < 800_000
        assert int(drawing(drawn).get("width")) < 900
        assert pdf.encoded(drawn)
