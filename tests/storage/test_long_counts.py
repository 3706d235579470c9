"""Counts over threads, executors and a real Dask cluster, with checkpoints and progress."""

import errno
import io
import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path

import pytest
from csplab import FormatError, LimitError, ModelError, Queens
from csplab._cli import main
from csplab._core import QueensCounter
from csplab._solve import progress
from csplab._storage import checkpoint
from support.helpers import QUEENS, ROOT, posix_only, queens_through_problem, run_python

COUNTS = [*QUEENS, 4968057848, 39029188884]


def parts_done(path):
    return (
        sum(stop - start for start, stop in json.loads(path.read_text())["done"])
        if path.exists()
        else 0
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("threads", [1, 2, 7, None])
def test_any_number_of_threads(threads):
    assert Queens(15).count(threads=threads) == QUEENS[15]
    assert queens_through_problem(12).count(threads=threads) == QUEENS[12]


def test_predicates_stay_on_the_calling_thread():
    callers, problem = set(), queens_through_problem(10)
    problem.add_constraint(lambda *rows: callers.add(threading.get_ident()) or True, range(10))
    assert problem.count(threads=4) == QUEENS[10]
    assert callers == {threading.get_ident()}


def test_thread_and_process_pools():
    with (
        ThreadPoolExecutor(3) as threads,
        ProcessPoolExecutor(2, get_context("spawn")) as processes,
    ):
        assert [Queens(n).count(executor=threads) for n in (0, 3, 15)] == [1, 0, QUEENS[15]]
        assert Queens(16).count(executor=processes) == QUEENS[16]


def test_few_parts_are_in_flight_and_they_are_cancelled():
    class Stalled(list):
        def submit(self, *_):
            self.append(Future())
            return self[-1]

    executor = Stalled()
    with pytest.raises(LimitError):
        Queens(25).count(executor=executor, time_limit=0.1)
    assert 0 < len(executor) <= 8
    assert all(future.cancelled() for future in executor)


@pytest.fixture
def client():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    )
    with cluster, Client(cluster) as client:
        yield client


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("n", [17, pytest.param(19, marks=pytest.mark.soak)])
@pytest.mark.slow
def test_a_dask_cluster_survives_a_killed_worker(client, tmp_path, capsys, n):
    class Killing:
        """Kills a worker once some runs are done and others are in flight."""

        def submit(self, *call):
            if next(submitted) == 12:
                os.kill(victim, 9)
            return client.get_executor().submit(*call)

    assert main(["count", "13", "--scheduler", client.scheduler.address]) == 0
    assert capsys.readouterr().out == f"{QUEENS[13]}\n"
    victim, submitted = min(client.run(os.getpid).values()), itertools.count()
    assert Queens(n).count(executor=Killing(), checkpoint=tmp_path / "count.json") == COUNTS[n]
    assert next(submitted) > 12


@pytest.mark.filterwarnings("ignore")
def test_a_dask_count_resumes_at_once(client, tmp_path):
    path = tmp_path / "count.json"
    for executor in [client, client.get_executor()] * 5:
        with pytest.raises(LimitError, match="time_limit"):
            Queens(17).count(executor=executor, checkpoint=path, time_limit=0)
    assert Queens(17).count(executor=client, checkpoint=path) == QUEENS[17]


@pytest.mark.filterwarnings("ignore")
def test_a_dask_count_that_runs_out_of_time_logs_nothing(client, caplog):
    for step, executor in enumerate([client, client.get_executor()] * 15):
        with pytest.raises(LimitError, match="time_limit"):
            Queens(19).count(executor=executor, time_limit=0.003 * step)
    wait_for(lambda: not any(client.processing().values()))
    assert not [record for record in caplog.records if record.exc_info]


def test_a_lost_scheduler_gets_a_message_and_status_2():
    from distributed import LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        command = [sys.executable, "-m", "csplab", "count", "20"]
        process = subprocess.Popen(
            [*command, "--scheduler", cluster.scheduler_address], stderr=subprocess.PIPE, text=True
        )
        wait_for(lambda: cluster.scheduler.tasks)
    err = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in err) == (2, False), err
    assert "scheduler" in err.splitlines()[-1]


@pytest.mark.parametrize("n", [17, pytest.param(20, marks=[pytest.mark.slow, pytest.mark.soak])])
def test_a_count_resumes_after_kill_and_time_outs(tmp_path, n):
    path = tmp_path / "count.json"
    # It stalls in its third save, between writing the draft and replacing the checkpoint.
    code = f"""if True:
        import os, sys, time
        from csplab import Queens
        from csplab._storage import checkpoint
        checkpoint.SAVE_INTERVAL, saves = 0, [None, None]
        os.fsync = lambda _: saves.pop() if saves else print(flush=True) or time.sleep(600)
        Queens({n}).count(threads=1, checkpoint=sys.argv[1])
    """
    with subprocess.Popen([sys.executable, "-c", code, path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    done = parts_done(path)
    assert (done > 0, len(os.listdir(tmp_path))) == (True, 2)
    (tmp_path / "count.json.mine.tmp").touch()
    with ThreadPoolExecutor(1) as executor:
        while parts_done(path) == done:
            with pytest.raises(LimitError):
                Queens(n).count(
                    checkpoint=path, executor=executor, time_limit=0.005 * 4 ** (n - 17)
                )
    assert done < parts_done(path) < json.loads(path.read_text())["parts"]
    assert Queens(n).count(checkpoint=path) == COUNTS[n]
    assert sorted(os.listdir(tmp_path)) == ["count.json", "count.json.mine.tmp"]
    finished = path.read_bytes()
    assert Queens(n).count(checkpoint=path, time_limit=0) == COUNTS[n]
    assert path.read_bytes() == finished


@pytest.mark.parametrize("refusals", [range(1, 4), range(1, 10**9)], ids=["briefly", "for good"])
def test_a_checkpoint_that_is_open_elsewhere_costs_no_count(tmp_path, monkeypatch, refusals):
    def replace_as_windows_does(*paths):
        if next(calls) in refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    path, calls, replace = tmp_path / "count.json", itertools.count(), os.replace
    monkeypatch.setattr(os, "replace", replace_as_windows_does)
    monkeypatch.setattr(checkpoint, "SAVE_INTERVAL", 0)
    stays_open = 4 in refusals
    monkeypatch.setattr(checkpoint, "PATIENCE", 0 if stays_open else 60)
    with pytest.warns(UserWarning, match="out of date") if stays_open else nullcontext():
        assert Queens(13).count(checkpoint=path) == QUEENS[13]
    assert json.loads(path.read_text())["solutions"] == (0 if stays_open else QUEENS[13])
    assert os.listdir(tmp_path) == ["count.json"]


@pytest.mark.parametrize("text", ["[" * 100_000, '["]",' * 100_000, '{"\\"}":' * 100_000], ids=len)
def test_a_deep_checkpoint_is_never_parsed(write, monkeypatch, text):
    monkeypatch.setattr(json, "loads", lambda _: pytest.fail("it was parsed"))
    with pytest.raises(FormatError, match="damaged"):
        Queens(8).count(checkpoint=write(text))


@pytest.mark.parametrize("n", [15, 16])
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("has_executor", [False, True])
def test_a_stored_checkpoint_resumes(tmp_path, n, version, has_executor):
    path = shutil.copy(ROOT / "tests" / "stored" / f"checkpoint-v{version}-{n}.json", tmp_path)
    with ThreadPoolExecutor(1) as pool:
        assert (
            Queens(n).count(checkpoint=path, executor=pool if has_executor else None) == QUEENS[n]
        )
    # Parts that are counted one way must never be joined by parts counted the other.
    assert json.loads(Path(path).read_text())["version"] == version


@pytest.mark.parametrize("instructions", QueensCounter.instructions())
def test_each_instruction_set_counts_each_part_alike(instructions):
    for n in (12, 13):
        own, portable = (QueensCounter(n, True, None, it) for it in (instructions, "portable"))
        spans = list(
            itertools.pairwise([*range(0, QueensCounter.parts(n), 97), QueensCounter.parts(n)])
        )
        counts = [own.count(span, 1, None, None) for span in spans]
        assert counts == [portable.count(span, 1, None, None) for span in spans]
        assert sum(counts) == QUEENS[n]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "span", "solutions"), [(25, (0, 40), 1023579100), (27, (23, 24), 32807344)]
)
def test_parts_of_the_largest_boards_keep_the_counts_that_checkpoints_rest_on(n, span, solutions):
    assert QueensCounter(n, True).count(span, None, None, None) == solutions


@pytest.mark.parametrize(
    ("damage", "n", "words"),
    [
        (lambda text: text, 9, "for 8 queens, not 9"),
        (lambda text: text.replace("92", "93"), 8, "damaged"),
        (lambda text: text[:-9], 8, "damaged"),
        (lambda text: "", 8, "damaged"),
        (lambda text: "[" * 100_000, 8, "damaged"),
        (lambda text: text.replace('"version": 2', '"version": 3'), 8, "newer"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_alone(tmp_path, damage, n, words):
    path = tmp_path / "count.json"
    Queens(8).count(checkpoint=path)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(FormatError, match=words):
        Queens(n).count(checkpoint=path)
    assert (path.read_text(), os.listdir(tmp_path)) == (text, ["count.json"])


def test_only_the_plain_count_takes_a_checkpoint(tmp_path):
    constrained = Queens(8)
    constrained.add_linear({0: 1}, "<", 3)
    for problem, options in [
        (Queens(8, blocked=[(0, 0)]), {}),
        (constrained, {}),
        (Queens(8), {"inference": "arc"}),
    ]:
        with pytest.raises(ModelError, match="plain count"):
            problem.count(checkpoint=tmp_path / "count.json", **options)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    "count",
    [
        Queens(17).count,
        queens_through_problem(14).count,
        lambda **o: Queens(12).count(inference="forward", **o),
    ],
)
@pytest.mark.slow
def test_progress_shows_when_asked_or_on_a_terminal(capsys, monkeypatch, count):
    monkeypatch.setattr(progress, "DELAY", 0)
    count(threads=1)
    assert capsys.readouterr() == ("", "")
    count(threads=1, progress=True)
    assert "100%" in capsys.readouterr().err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    count(threads=1, progress=False)
    assert capsys.readouterr() == ("", "")
    count(threads=1)
    assert "counting" in capsys.readouterr().err


def test_time_left_is_never_negative_in_a_later_stage(capsys):
    with progress.progress_bar(True) as report:
        for fraction in (0.9, 0.1, 0.2):
            report(fraction)
            time.sleep(0.11)  # tqdm draws ten times a second at most.
    drawn = capsys.readouterr().err
    assert (" 20%" in drawn, "-" in drawn) == (True, False)


@pytest.mark.parametrize("kernel", ["ipykernel", "pyodide_kernel"])
def test_a_bar_says_how_to_stop_only_where_nothing_interrupts(monkeypatch, kernel):
    stream = type("Stream", (io.StringIO,), {"__module__": f"{kernel}.streams"})()
    monkeypatch.setattr(sys, "stdout", stream)
    Queens(8).count(progress=True)
    assert "counting" in stream.getvalue()
    assert ("restart the kernel" in stream.getvalue()) == (kernel == "pyodide_kernel")


def test_a_bar_leaves_the_start_method_open():
    code = """
        import multiprocessing
        from csplab import Queens
        Queens(8).count(progress=True)
        multiprocessing.set_start_method("spawn")
        print(multiprocessing.get_start_method())
    """
    assert run_python(code) == "spawn\n"


@posix_only
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_count_after_its_parent():
    assert Queens(15).count(threads=2) == QUEENS[15]
    with ProcessPoolExecutor(1, get_context("fork")) as child:
        assert child.submit(Queens(15).count, threads=2).result(60) == QUEENS[15]
