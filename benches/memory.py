"""Run the commands and the main Python calls under falling caps on memory (Linux only).

Each run must give the answer that it gives under an ample cap, or refuse for lack of memory. The
caps count from what the process has mapped before it starts the job. For each job a bisection finds
the least cap that gives an answer, and seeded caps then fall from there to nothing.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import lamph
from lamph import plot

Floats = NDArray[np.float64]
MB = 1 << 20
AMPLE = 2000 * MB
#: Only turns a hang into a failure.
SECONDS = 300
#: Each limit, and the line of /proc/self/status that it applies to.
LIMITS = {"v": (resource.RLIMIT_AS, "VmSize:"), "d": (resource.RLIMIT_DATA, "VmData:")}


class Outcome(NamedTuple):
    #: "answer", "refusal", "last resort" (a refusal by the command's allocator) or "fault".
    kind: str
    #: A digest of the answer, or the message.
    detail: str


Job = Callable[[int], Outcome]


def answer(result: bytes) -> Outcome:
    return Outcome("answer", hashlib.sha256(result).hexdigest())


class Inputs:
    """Seeded inputs, whose sizes make most jobs take tens of megabytes at scale 1."""

    def __init__(self, seed: int, scale: float) -> None:
        self.random = np.random.default_rng(seed).random
        self.scale = scale

    def many(self, count: int) -> int:
        return int(count * self.scale)

    def side(self, count: int) -> int:
        return int(count * self.scale**0.5)

    def cloud(self, n: int, dim: int = 2) -> Floats:
        return self.random((n, dim))

    def matrix(self, n: int) -> Floats:
        x = self.cloud(n) @ [1, 1j]
        return np.asarray(np.abs(x[:, None] - x))

    def bars(self, n: int) -> Floats:
        return np.cumsum(self.random((n, 2)), axis=1)

    def diagrams(self, count: int, bars: int) -> list[Floats]:
        return [self.bars(bars) for _ in range(count)]

    def hubs(self, n: int) -> Floats:
        """Return the edges from two hubs to n vertices, and last the one between the hubs."""
        ends = np.column_stack([np.arange(2 * n) % 2, np.arange(2 * n) // 2 + 2])
        return np.vstack([np.column_stack([ends, self.random(2 * n)]), [0, 1, 2]])


def calls(make: Inputs) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield each Python call, with its input made."""
    many, side, rips = make.many, make.side, lamph.Rips()
    cloud, small = make.cloud(side(3000)), make.cloud(side(1200))
    large = make.cloud(many(150_000))
    reach = len(large) ** -0.5
    yield "a brief diagram", partial(lamph.diagram, cloud[:100])
    for filtration in (lamph.Lambda(), rips, lamph.DTM(), lamph.CkNN(), lamph.Gaussian()):
        yield f"diagram, {filtration}", partial(lamph.diagram, cloud, filtration)
    yield "finite eta", partial(lamph.diagram, small, lamph.Lambda(eta=20, partitions=50))
    yield "H2", partial(lamph.diagram, make.cloud(side(600), 3), rips, max_dim=2)
    yield "threshold", partial(lamph.diagram, large, rips, threshold=reach)
    yield "sparse DTM", partial(lamph.diagram, large, lamph.DTM(k=3), threshold=reach)
    part = large[: many(30_000)]
    yield "generators", partial(lamph.diagram, part, rips, threshold=3 * reach, generators=True)
    yield "planar Rips", partial(lamph.diagram, large, rips)
    yield "alpha", partial(lamph.diagram, part, lamph.Alpha(), generators=True)
    atoms = make.cloud(many(15_000), 3)
    yield "alpha in space", partial(lamph.diagram, atoms, "alpha", max_dim=2, generators=True)
    vertices = np.arange(many(300_000))[:, None]
    path = [vertices, np.hstack([vertices[:-1], vertices[1:]])]
    yield "complex", partial(lamph.diagram_from_complex, path, np.arange(2 * len(vertices) - 1))
    yield "landmarks", partial(lamph.diagram, large, lamph.Lambda(partitions=64), landmarks=100)
    yield "wide cloud", partial(lamph.diagram, make.cloud(10, many(100_000)), rips)
    yield "hubs", partial(lamph.diagram_from_edges, many(50_000) + 2, make.hubs(many(50_000)))
    matrix = make.matrix(side(2000))
    yield "matrix", partial(lamph.diagram_from_matrix, matrix)
    yield "image", partial(lamph.diagram_from_image, make.random((side(1000),) * 2), threshold=0.9)
    yield "volume", partial(lamph.diagram_from_image, make.random((many(100), 60, 60)), max_dim=2)
    yield "clouds", partial(lamph.diagrams, [make.cloud(8) for _ in range(many(15_000))], rips)
    yield "images", partial(lamph.diagrams_from_images, make.random((many(15_000), 12, 12)))
    yield "edges", lambda: lamph.FlagComplex(small, rips).edges()
    yield "dissimilarity", partial(lamph.dissimilarity, cloud)
    yield "filter function", lambda: lamph.FilterFunction(cloud, lamph.DTM(k=2))(large)
    yield "kernel", lambda: lamph.Lambda(partitions=64).fit(cloud).similarities(cloud)
    yield "features", lambda: lamph.Lambda(eta=9, partitions=64).fit(cloud).features(cloud)
    yield "Gaussian kernel", lambda: lamph.Gaussian().fit(small).similarities(small, cloud)
    yield "hausdorff", partial(lamph.hausdorff, large, part)
    yield "mds", partial(lamph.mds, matrix)
    yield "loops", partial(lamph.loops, part)
    yield "loops among others", partial(lamph.loops, part[::3], part[1::3])
    yield "loops in space", partial(lamph.loops, np.tile(cloud[: side(800)], 6) ** np.arange(1, 13))
    cohort = np.array_split(part, len(part) // 100)
    yield "compare", partial(lamph.compare, cohort, np.arange(len(cohort)) % 2, size=50)

    few, tiny = make.diagrams(2, many(1000)), make.diagrams(side(1500), 2)
    crowd, long = make.diagrams(many(50_000), 10), make.bars(many(500_000))
    landscape = lamph.Landscape(layers=many(300), samples=10_000)
    yield "landscape", partial(landscape.fit_transform, few[:1])
    yield "long curve", partial(lamph.BettiCurve(samples=many(2_000_000)).fit_transform, few)
    yield "persistence images", partial(lamph.PersistenceImage(resolution=10).fit_transform, crowd)
    names = lamph.Histogram(resolution=side(500)).fit(few)
    yield "feature names", names.get_feature_names_out
    slices = lamph.TwoParameterLandscape(samples=4)
    yield "two parameters", partial(slices.fit_transform, [small])
    yield "wasserstein", partial(lamph.wasserstein, few[0], few[1])
    yield "bottleneck", partial(lamph.bottleneck, long, few[0])
    yield "matching", partial(lamph.matching, long[: many(100_000)], few[0][:10])
    yield "pairwise", partial(lamph.pairwise, tiny, metric="bottleneck")
    yield "cross", partial(lamph.pairwise, crowd, tiny[:5])
    yield "nearest", partial(lamph.nearest, tiny[:5], crowd, k=len(crowd))
    yield "pairwise_lp", partial(lamph.pairwise_lp, cloud, small)
    yield "recall", partial(lamph.recall, matrix, matrix**2, range(1, len(matrix), 50))
    yield "summaries", partial(lamph.compare_summaries, tiny[: side(300)])
    yield "save and load", partial(save_and_load, lamph.Diagram([long]))
    yield "plot of bars", lambda: plot.diagram(long).png()
    yield "plot of points", lambda: plot.points(large, np.arange(len(large)) % 9).svg()
    yield "plot of a matrix", lambda: plot.distance_matrix(matrix).png()


def save_and_load(diagram: lamph.Diagram) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        lamph.save(diagram, Path(folder, "diagram.json"))
        return lamph.load(Path(folder, "diagram.json"))


def capped_call(call: Callable[[], object], limit: str, room: int) -> Outcome:
    which, label = LIMITS[limit]
    mapped = 1024 * int(Path("/proc/self/status").read_text().split(label)[1].split()[0])
    before = resource.getrlimit(which)
    try:
        resource.setrlimit(which, (mapped + room, before[1]))
        try:
            result = call()
        finally:
            resource.setrlimit(which, before)
        return answer(pickle.dumps(result))
    except MemoryError as error:
        return Outcome("refusal", str(error))
    except BaseException:  # A panic is no Exception.
        return Outcome("fault", traceback.format_exc(limit=-1))


def forked(call: Callable[[], object], limit: str, room: int) -> Outcome:
    """Make the call in a process of its own, which an abort ends alone."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(SECONDS)
            os.write(writer, pickle.dumps(capped_call(call, limit, room)))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        report = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    outcome: Outcome = pickle.loads(report) if report else Outcome("fault", f"status {status}")
    return outcome


def commands(make: Inputs, folder: Path) -> Iterator[str]:
    """Write the inputs, and yield the arguments of each command."""
    many, side = make.many, make.side
    n = many(150_000)
    tables = {"cloud": make.cloud(side(3000)), "large": make.cloud(n), "few": make.cloud(side(300))}
    for name, table in tables.items():
        np.savetxt(folder / f"{name}.csv", table, delimiter=",", header="x,y", comments="")
    np.savetxt(folder / "hubs.txt", make.hubs(many(50_000)), fmt="%d %d %.6f")
    np.save(folder / "matrix.npy", make.matrix(side(2000)))
    np.save(folder / "image.npy", make.random((side(1000),) * 2))
    np.save(folder / "stack.npy", make.random((many(15_000), 12, 12)))
    sizes = {"long": (1, many(500_000)), "two": (2, many(1000)), "some": (side(300), 2)}
    for name, (count, bars) in {**sizes, "tiny": (side(1500), 2)}.items():
        (folder / name).mkdir()
        for index, diagram in enumerate(make.diagrams(count, bars)):
            path = folder / name / f"{index}.csv"
            np.savetxt(path, diagram, fmt="1,%.6f,%.6f", header="dim,birth,death", comments="")

    for filtration in ("lambda", "lambda-dtm", "rips", "cknn", "gaussian"):
        yield f"diagram cloud.csv --filtration {filtration}"
    yield f"diagram large.csv --filtration rips --threshold {n**-0.5} --cycles --format json"
    yield "diagram large.csv --filtration alpha"
    yield "diagram large.csv --partitions 64 --landmarks 100"
    yield "diagram hubs.txt --input edges --max-dim 2"
    yield "diagram matrix.npy --input matrix"
    yield "diagram image.npy --input image --format bincode"
    yield "diagram stack.npy --input image --stack"
    yield "loops large.csv --plot out.svg"
    yield f"vectorize two --kind landscape --layers {many(200)} --samples 10000 --format npy"
    yield f"vectorize long --kind betti --samples {many(500_000)}"
    yield "vectorize tiny --resolution 50 --format npy"
    yield "distance two"
    yield "distance tiny --metric bottleneck --format summary"
    yield "nearest two long -k 1 --metric bottleneck"
    yield "recall some"
    yield "plot long/0.csv --format png"
    yield "plot large.csv --kind points"
    yield "plot cloud.csv --kind filter --partitions 32"
    yield "plot matrix.npy --kind mds"
    yield "plot matrix.npy --kind matrix --format png"


def capped_command(words: list[str], folder: Path, limit: str, base: int, room: int) -> Outcome:
    shell = ["bash", "-c", f'ulimit -{limit} {(base + room) // 1024}; exec "$@"', "bash"]
    done = subprocess.run(
        shell + words, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, timeout=SECONDS
    )
    message = done.stderr.decode(errors="replace")
    if done.returncode == 0:
        return answer(done.stdout)
    if done.returncode in (1, 2) and "not enough memory" in message:
        return Outcome("last resort" if "the system refused" in message else "refusal", message)
    return Outcome("fault", f"status {done.returncode}: {message}")


def least_room(job: Job, steps: int) -> tuple[int, dict[int, Outcome]]:
    """Return about the least room that gives an answer, and the outcome of each that was tried."""
    low, high = MB // 4, AMPLE
    outcomes = {high: job(high)}
    for _ in range(steps):
        middle = int((low * high) ** 0.5)
        outcomes[middle] = job(middle)
        low, high = (low, middle) if outcomes[middle].kind == "answer" else (middle, high)
    return high, outcomes


def sweep(name: str, job: Job, shares: Floats, steps: int) -> Counter[str]:
    least, outcomes = least_room(job, steps)
    for share in shares:
        outcomes[int(share * least)] = job(int(share * least))
    tally: Counter[str] = Counter()
    for room, (kind, detail) in outcomes.items():
        if kind == "answer" and detail != outcomes[AMPLE].detail:
            kind, detail = "fault", "not the answer that an ample cap gives"
        elif kind != "answer" and room == AMPLE:
            kind = "fault"
        if kind == "fault":
            print(f"FAULT {name}, with {room / MB:.1f} MB: {detail[-400:]}")
        tally[kind] += 1
    print(f"{least / MB:7.1f} MB  {name}  {dict(tally)}", flush=True)
    return tally


def jobs(options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Job]]:
    make = Inputs(options.seed, options.scale)
    if options.command:
        program = str(options.command.resolve())
        # Below this the system cannot load the program, and none of its code runs.
        loads = partial(capped_command, [program, "--version"], folder, options.limit, 0)
        base = least_room(loads, 10)[0] + MB
        for line in commands(make, folder):
            words = [program, *line.split()]
            yield f"lamph {line}", partial(capped_command, words, folder, options.limit, base)
    else:
        for name, call in calls(make):
            yield name, partial(forked, call, options.limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, help="sweep this lamph binary, and not Python")
    parser.add_argument("--limit", choices=LIMITS, default="v", help="the option of ulimit")
    parser.add_argument("--threads", default="64", help="threads to ask for")
    parser.add_argument("--caps", type=int, default=20, help="falling caps for each job")
    parser.add_argument("--steps", type=int, default=8, help="steps of the bisection")
    parser.add_argument("--scale", type=float, default=1, help="scales the memory that jobs take")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the names of jobs")
    options = parser.parse_args()
    os.environ.update(RAYON_NUM_THREADS=options.threads, RUST_BACKTRACE="0")
    random = np.random.default_rng(options.seed).random
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, job in jobs(options, Path(folder)):
            # One cap from each equal part of the range.
            shares = (np.arange(options.caps)[::-1] + random(options.caps)) / options.caps
            if any(part in name for part in options.only):
                tally += sweep(name, job, shares, options.steps)
    print(dict(tally))
    sys.exit(1 if tally["fault"] else 0)


if __name__ == "__main__":
    main()
