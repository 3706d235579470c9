"""The function that hears of each improvement."""

import _thread
import threading
import time

import pytest
from csplab import LimitError, Problem, Queens, TimeLimitError, all_different


@pytest.fixture(
    params=[{}, {"inference": "forward"}, {"threads": 2}, {"backend": "cp-sat", "threads": 1}],
    ids=str,
)
def maximize(request):
    p = Problem()
    xs = p.array("x", 5, range(6))
    p.add(all_different(xs))
    total = (xs * range(1, 6)).sum()
    return lambda listener: (p, total, p.maximize(total, on_solution=listener, **request.param))


def test_it_hears_every_improvement_on_the_callers_thread(maximize):
    heard, threads = [], set()
    p, total, best = maximize(lambda it: (heard.append(it), threads.add(threading.get_ident())))
    values = [each.value for each in heard]
    assert values == sorted(set(values)) == [value for _, value in best.history]
    assert all(p.allows(it) and it[total] == it.value and it.bound >= 55 for it in heard)
    assert (best.value, threads) == (55, {threading.get_ident()})


@pytest.mark.parametrize("kind", [ValueError, StopIteration, SystemExit, TimeLimitError])
def test_its_exception_ends_the_search(maximize, kind):
    heard = []

    def fail(best):
        heard.append(best)
        raise kind("mine")

    with pytest.raises(kind, match="mine"):
        maximize(fail)
    assert len(heard) == 1


def test_ctrl_c_inside_it_keeps_the_best(maximize):
    heard = []

    def press(best):
        heard.append(best.value)
        _thread.interrupt_main()
        time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt) as caught:
        maximize(press)
    assert len(heard) == 1 and caught.value.best.value >= heard[0]


def test_it_may_search_and_add_to_the_problem():
    p = Problem()
    x = p.var("x", range(4))
    best = p.maximize(x, inference="none", on_solution=lambda it: (p.add(x > it.value), p.count()))
    assert (best.value, p.count()) == (3, 0)
    with pytest.raises(TypeError, match="must be a function"):
        p.minimize(x, on_solution=[])


def test_only_a_time_limit_is_a_time_limit_error():
    board = Queens(20)
    for job in (board.count, lambda **limit: board.minimize([board.var(0), 0], **limit)):
        with pytest.raises(TimeLimitError):
            job(time_limit=0)
    with pytest.raises(LimitError) as caught:
        Problem().array("x", 10**9, [0])
    assert not isinstance(caught.value, TimeLimitError)
