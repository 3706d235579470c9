"""What `read_flatzinc` makes of a file, and of a broken one."""

import os
import pickle
import re
from random import Random

import pytest
from csplab import FormatError, LimitError, read_flatzinc
from csplab._base import limits
from csplab._languages.flatzinc.rules import RULES
from support.flatzinc import RandomFile
from support.helpers import SAVINGS

MODEL = """\
% A comment; with "quotes".
predicate fzn_all_different_int(array [int] of var int: x);
array [1..2] of int: X_9_ = [1,-1];
set of int: odd = {1, 3};
var 1..0x3: X_0_;
var {1,2,3}: X_1_;
var 1..0o3: last :: output_var;
var bool: X_2_ ::var_is_introduced :: is_defined_var;
var 0..1: X_3_ ::var_is_introduced :: is_defined_var;
array [1..4] of var 1..3: grid:: output_array([0..1,5..6]) = [X_0_,2,last,X_1_];
constraint fzn_all_different_int([X_0_,X_1_,last]):: mzn_constraint_name("the “5%; \\"rule\\"”");
constraint int_lin_le_reif(X_9_,[X_0_,X_1_],-1,X_2_):: defines_var(X_2_);
constraint bool2int(X_2_,X_3_):: domain :: defines_var(X_3_);
constraint int_lt(X_3_,grid[3]);
constraint set_in(last, odd);
solve :: seq_search([int_search(grid,first_fail,indomain_min,complete)]) maximize X_0_;
"""


def test_a_model_reads_as_it_was_written(write):
    model = read_flatzinc(write(MODEL))
    assert list(map(repr, model.problem.variables)) == ["grid[0, 5]", "grid[1, 6]", "'last'"]
    assert model.problem.constraints[0].name == 'the “5%; "rule"”'
    assert "(grid[0, 5] <= grid[1, 6] - 1) < last" in str(model)
    assert (model.sense, repr(model.objective), model.problem.count()) == (
        "maximize",
        "grid[0, 5]",
        3,
    )
    twin = pickle.loads(pickle.dumps(model))
    assert twin.problem.maximize(twin.objective)["grid", 0, 5] == 3
    assert "image/svg+xml" in model._repr_mimebundle_()[0]


@pytest.mark.parametrize("saving", ["crlf", "cr", "bom", "utf-16", "blank lines"])
def test_any_editor_may_have_saved_it(saving, write):
    assert read_flatzinc(write(SAVINGS[saving](MODEL))).problem.count() == 3


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("var 2..5: y = x;", 2),
        ("var 1..0: y;", 0),
        ("var {}: y;", 0),
        ("var bool: y = true; constraint bool_xor(y, false);", 3),
        ("array [1..2] of var 2..9: a = [x, 2];", 2),
        ("array [1..2] of var 2..9: a = [x, 1];", 0),
        ("var int: y; var int: z; constraint int_times(x, y, z); constraint int_abs(y, x);", 6),
        ("var int: y; constraint int_lt(y, x); constraint int_lt(3, y);", 0),
    ],
)
def test_declarations_bind(statement, count, write):
    path = write(f"var 1..3: x; {statement} solve satisfy;")
    assert read_flatzinc(path).problem.count() == count


def test_bounds_are_assumed_only_on_request(write):
    path = write("var int: x;\nconstraint int_le(7, x);\nsolve satisfy;")
    with pytest.raises(LimitError, match="line 1: x has no bounds"):
        read_flatzinc(path)
    assert read_flatzinc(path, bound=2).problem.domains["x"] == [7, 8, 9]


@pytest.mark.parametrize(
    ("statement", "error", "cause"),
    [
        ("var float: f;", FormatError, "no floats"),
        ("var 0.0..1.0: f;", FormatError, "no floats"),
        ("constraint int2float(x, x);", FormatError, "no floats"),
        ("var set of 1..3: s;", FormatError, "no set variables"),
        ("constraint gecode_table(x);", FormatError, "no constraint 'gecode_table'"),
        ("constraint int_le(x, y);", FormatError, "'y' has not been declared"),
        ("constraint int_le(x);", FormatError, "takes 2 arguments, not 1"),
        ("constraint bool_clause([x], []);", FormatError, "expected a bool"),
        ("constraint int_lin_le([1, 2], [x], 0);", FormatError, "one weight for each"),
        ("constraint csplab_table_int([x, x], [1]);", FormatError, "rows of 2"),
        ("constraint int_le(x, 2) :: a(b) constraint int_le(2, x);", FormatError, "semicolon"),
        ("var 1..2: y var 1..2: z;", FormatError, "semicolon"),
        ("constraint x > 1;", FormatError, "is not FlatZinc"),
        ('constraint int_le(x, 2) :: a("b);', FormatError, "semicolon"),
        ("var bool: x;", FormatError, "declared twice"),
        ("array [1..2] of int: a = [1];", FormatError, "should have 2 items"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", FormatError, "do not fit"),
        (f"int: n = {'9' * 5000};", LimitError, "too large"),
        (f"constraint int_lin_le([{2**60}], [x], 0);", LimitError, "could overflow"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_has_its_line(statement, error, cause, write):
    with pytest.raises(error, match=f"input.txt, line 3: .*{re.escape(cause)}"):
        read_flatzinc(write(f"var 1..3: x; % one\n\n{statement}\nsolve satisfy;\n"))


def test_too_many_variables_are_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "VARIABLES", 1)
    with pytest.raises(LimitError, match="line 2: too many variables"):
        read_flatzinc(write("var bool: a;\nvar 1..2: b;\nsolve satisfy;"))


def test_one_long_array_cannot_be_named_without_end(write):
    text = f"array [1..50000] of int: a = {[1] * 50000};\n"
    text += "constraint array_int_element(1, a, 1);\n" * 900
    with pytest.raises(LimitError, match="line 802: too many items"):
        read_flatzinc(write(f"{text}solve satisfy;"))


def test_a_file_that_is_cut_short_is_refused(write):
    for end in range(0, len(MODEL) - 1, 13):
        with pytest.raises(FormatError, match="line"):
            read_flatzinc(write(MODEL[:end]))


def test_a_damaged_file_is_read_or_refused_with_a_line(write):
    random, outcomes = Random(0), set()
    spare = [*'[](){},;:="%\0-', "::", "..", "1.5", "0", str(2**60), "var", "int", "[]", "{}", ""]
    for _ in range(400 * int(os.environ.get("CSPLAB_EFFORT", 1))):
        (file := RandomFile(random)).add(random.choice(list(RULES)))
        words = re.findall(r"\w+|\W", random.choice([MODEL, file.text()]))
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(words))
            alike = [word for word in words + spare if word.isdigit() == words[at].isdigit()]
            words[at] = random.choice(random.choice([spare, alike]))
        try:
            problem = read_flatzinc(write("".join(words)), bound=5).problem
        except (FormatError, LimitError) as error:
            assert ", line " in str(error)
            outcomes.add("refused")
        else:
            problem._definition.compiled()
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
