"""Threads, signals, forks, memory limits and executors."""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

import lamph

CLOUDS = [np.random.default_rng(seed).random((150, 2)) for seed in range(9)]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and limits")


def lists(diagrams):
    return [[bars.tolist() for bars in diagram] for diagram in diagrams]


def output(script):
    """Run a script in a process of its own. The timeout only turns a hang into a failure."""
    prelude = "import lamph, numpy as np\nrandom = np.random.default_rng(0).random\n"
    command = [sys.executable, "-c", prelude + script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_concurrent_calls_keep_their_own_answers():
    rectangles = [[[0, 0], [3, 0], [3, 4], [0, 4]], [[0, 0], [5, 0], [5, 12], [0, 12]]]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda points: lamph.diagram(points, lamph.Rips()), rectangles * 300)
        assert [diagram[1].tolist() for diagram in found] == [[[4, 5]], [[12, 13]]] * 300
        assert lists(pool.map(lamph.diagram, CLOUDS)) == lists(lamph.diagrams(CLOUDS))


def test_the_thread_count_is_set_and_changes_nothing():
    expected = lists(lamph.diagrams(CLOUDS))
    for count in (1, 3):
        lamph.set_threads(count)
        assert (lamph.get_threads(), lists(lamph.diagrams(CLOUDS))) == (count, expected)
    lamph.set_threads(None)


@linux
def test_ctrl_c_stops_a_call_and_the_next_works():
    # The timer's thread can only run if the GIL is free, and the job would take hours.
    script = """
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    lamph.diagram(random((1500, 40)), lamph.Rips(), max_dim=6)
except KeyboardInterrupt:
    print(len(lamph.diagram(random((300, 2)), lamph.Rips())[0]))
"""
    assert output(script) == "300"


@linux
def test_forked_workers_do_not_deadlock():
    script = """
import multiprocessing
clouds = [random((n, 2)) for n in (20, 100, 500, 500)]
expected = [repr(lamph.diagram(points)) for points in clouds]
with multiprocessing.get_context("fork").Pool(2) as pool:
    print([repr(diagram) for diagram in pool.map(lamph.diagram, clouds)] == expected)
"""
    assert output(script) == "True"


@linux
def test_a_memory_cap_gives_an_error_and_spares_sparse_jobs():
    script = """
import resource
lamph.set_threads(2)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 600_000_000,) * 2)
try:
    lamph.diagram(random((200_000, 3)), lamph.Rips(), max_dim=2)
except MemoryError as error:
    print(error)
print(len(lamph.diagram(np.arange(60_000)[:, None], lamph.Rips(), threshold=1.5)[0]))
"""
    message, bars = output(script).splitlines()
    assert all(word in message for word in ("90.0 GB", "available", "threshold", "subsample"))
    assert bars == "60000"


def test_progress_is_shown_only_on_request(capsys):
    lamph.diagrams(CLOUDS)
    assert capsys.readouterr().err == ""
    lamph.diagrams(CLOUDS, progress=True)
    assert capsys.readouterr().err.endswith("] 100%\n")


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param != "dask":
        with (ThreadPoolExecutor if request.param == "threads" else ProcessPoolExecutor)(2) as pool:
            yield pool
        return
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client.get_executor()


def test_diagrams_on_an_executor(executor):
    filtration = lamph.Lambda(psi=8)
    found = lamph.diagrams(CLOUDS, filtration, executor=executor, generators=True)
    assert lists(found) == lists(lamph.diagrams(CLOUDS, filtration))
    assert all(len(diagram.generators[1]) == len(diagram[1]) for diagram in found)
    with pytest.raises(ValueError, match="cloud 9: psi = 8"):
        lamph.diagrams([*CLOUDS, CLOUDS[0][:3]], filtration, executor=executor)


def test_pairwise_on_an_executor(executor):
    diagrams = lamph.diagrams([cloud[:n] for cloud in CLOUDS for n in (30, 40)], lamph.Rips())
    for others in (None, diagrams[:3], []):
        found = lamph.pairwise(diagrams, others, dim=(0, 1), executor=executor)
        np.testing.assert_array_equal(found, lamph.pairwise(diagrams, others, dim=(0, 1)))
    with pytest.raises(ValueError, match="18"):
        lamph.pairwise([*diagrams, [[2, 1]]], executor=executor)
