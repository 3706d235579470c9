"""Timetables, and solutions that have arrays, read back from their text and their pictures."""

import pickle

import pytest
from csplab import ModelError, Problem, Queens, timetable
from support.drawings import drawing, middle, texts, words

NURSES, DAYS = ["Ann", "<b>"], ["Mon", "Tue", "Wed"]
ROSTER = [["day", "off", "night"], ["night", "night", "off"]]


def solved(shape, values, held):
    problem = Problem()
    array = problem.array("x", shape, values)
    problem.add(cell == value for cell, value in zip(array.flat, held))
    return problem.solve(), array


def roster():
    return solved((NURSES, DAYS), ["day", "late", "night", "off"], ROSTER[0] + ROSTER[1])


def test_each_value_lies_by_its_labels_in_the_color_of_its_key():
    root = drawing(pickle.loads(pickle.dumps(timetable(*roster()))))
    labels = {text.text: middle(text) for text in root.findall("{*}text[@font-weight]")}
    tiles = root.findall("{*}rect[@rx='3']")
    entries = root.findall("{*}text[@font-size='12']")
    key = {text.text: tile.get("fill") for tile, text in zip(tiles[6:], entries[6:])}
    assert list(key) == ["day", "night", "off"] and len(set(key.values())) == 3
    for tile, text in zip(tiles[:6], entries):
        row = min(NURSES, key=lambda name: abs((labels[name] - middle(tile)).imag))
        column = min(DAYS, key=lambda name: abs((labels[name] - middle(tile)).real))
        assert text.text == ROSTER[NURSES.index(row)][DAYS.index(column)]
        assert tile.get("fill") == key[text.text]


def test_one_axis_is_grouped_by_value_with_free_slots_too():
    solution, slot = solved(["Art", "Law", "Logic"], range(4), [2, 0, 2])
    assert str(timetable(solution, slot)) == "0  Law\n1  -\n2  Art, Logic\n3  -"
    assert str(timetable(solution, slot // 2, names=DAYS)) == "Mon  Law\nTue  Art, Logic"
    grid = timetable(solution, slot, names=[(day, hour) for day in DAYS for hour in (9, 14)])
    assert grid.cells == {
        ("Mon", 9): ["Law"],
        ("Mon", 14): [],
        ("Tue", 9): ["Art", "Logic"],
        ("Tue", 14): [],
    }
    assert texts(drawing(grid)) == ["9", "14", "Mon", "Law", "Tue", "Art", "Logic"]
    assert str(timetable(*solved(2, range(10**9), [70, 5]))) == "5   1\n70  0"


def test_three_axes_of_bits_show_the_shifts_that_are_on():
    solution, works = solved((NURSES, 2, ["early", "late"]), [0, 1], [1, 0, 0, 0, 0, 1, 1, 1])
    assert str(timetable(solution, works)).split("\n") == [
        "     0      1",
        "Ann  early  -",
        "<b>  late   early, late",
    ]


def test_what_is_no_timetable_is_refused():
    solution, array = roster()
    with pytest.raises(TypeError, match="explain"):
        timetable(None, array)
    with pytest.raises(TypeError, match=r"problem\.array"):
        timetable(solution, array.flat)
    with pytest.raises(ModelError, match="another problem"):
        timetable(Queens(4).solve(), array)
    with pytest.raises(ModelError, match="nothing for 'night'"):
        timetable(solution, array, names={"day": "D", "off": "-"})
    with pytest.raises(ModelError, match="only 0 and 1"):
        timetable(*solved((1, 1, 1), [2], []))


@pytest.mark.parametrize("shape", [0, (0, 3), (3, 0), (2, 2, 0), 500, (2, 364), (100, 40)])
def test_empty_and_large_arrays_fit_the_page(shape):
    solution, array = solved(shape, [1], [])
    for view in (timetable(solution, array), solution):
        assert int(drawing(view).get("width")) < 850
        assert len(view.to_svg()) < 800_000
        assert ("Only 75 of 100 rows" in words(view)) == (shape == (100, 40))


def test_a_solution_shows_its_arrays_as_tables():
    problem = Problem()
    problem.var("cost", [3])
    shift = problem.array("shift", (NURSES, DAYS), ["day", "night", "off"])
    problem.add(shift == ROSTER)
    solution = pickle.loads(pickle.dumps(problem.solve()))
    assert str(solution) == f"shift:\n{solution[shift]}\n\ncost = 3"
    assert texts(drawing(solution))[:8] == ["shift", *DAYS, "Ann", *ROSTER[0]]
    assert "cost = 3" in words(solution)
    assert "shift[Ann, Mon]: day, night, off" in str(problem)


def test_a_solution_loses_no_value():
    solution, _ = solved((8, 50), range(1000, 1400), range(1000, 1400))
    for shown in (str(solution), words(solution)):
        assert set(map(str, range(1000, 1400))) <= set(shown.split())
    ragged = Problem()
    ragged.array("x", (["a"], 2), [5])
    ragged.array("x", (["b"], 1), [6])
    assert str(ragged.solve()) == "x[a, 0] = 5\nx[a, 1] = 5\nx[b, 0] = 6"
