"""Under a cap on memory, a call gives its answer or `MemoryError`."""

import subprocess
import sys
from pathlib import Path

import pytest

SWEEP = Path(__file__).parents[3] / "benches" / "memory.py"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


def output(*arguments):
    """Run Python in a process of its own. The timeout only turns a hang into a failure."""
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def with_room(megabytes, call):
    """Return what a call prints, or its refusal, with 64 threads asked for and so much room."""
    script = f"""
import os, resource
import lamph, numpy as np
os.environ["RAYON_NUM_THREADS"] = "64"
random = np.random.default_rng(0).random
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 10**6,) * 2)
try:
    print({call})
except MemoryError as error:
    print(error)
"""
    return output("-c", script)


@linux
def test_hubs_take_memory_in_proportion_to_their_edges():
    # The square of bits of their lune would take 450 MB.
    edges = "[(hub, v, 1 + hub) for v in range(2, 60_002) for hub in (0, 1)] + [(0, 1, 3)]"
    assert with_room(120, f"len(lamph.diagram_from_edges(60_002, {edges})[1])") == "59999"


@linux
def test_a_landscape_counts_its_scratch_space():
    # The result takes 80 MB, and so does the stack of tents.
    call = (
        "lamph.Landscape(layers=1000, samples=10_000).fit_transform([random((1000, 2)).cumsum(1)])"
    )
    assert "lower `samples`, `layers`" in with_room(150, call)
    assert with_room(250, f"{call}.shape") == "(1, 10000000)"


@linux
@pytest.mark.parametrize("points", [100, 6000], ids=["on the calling thread", "on the pool"])
@pytest.mark.parametrize("megabytes", [120, 1000])
def test_threads_leave_the_memory_to_the_job(points, megabytes):
    call = f"len(lamph.diagram(random(({points}, 2)), lamph.DTM(k=1), max_dim=0)[0])"
    assert with_room(megabytes, call) == str(points)


@linux
def test_a_need_that_follows_from_the_number_of_points_is_refused_at_once():
    # This amount is that of the check before any work.
    message = with_room(6000, "lamph.diagram(random((50_000, 2)))")
    assert "the table of edges: the job needs at least 5.6 GB" in message


@linux
def test_under_falling_caps_every_call_answers_or_refuses():
    tally = output(SWEEP, "--scale", "0.15", "--steps", "4", "--caps", "2").splitlines()[-1]
    assert "'answer'" in tally and "'refusal'" in tally
