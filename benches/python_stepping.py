"""Stepping 10,000 people from Python and reading them each step, beside `throng run`.

Usage: python benches/python_stepping.py [PROGRAM] [--threads N] [--rounds N]

Build the program and the package with the same profile. Each side loads the same file, simulates
20 s of counterflow and makes the results. The interpreter's start is left out. The sides take
turns, and each figure is the median, over the rounds, of the ratio within a round.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import shapely

import throng

PEOPLE = 10_000
SIDE = 100
SECONDS = 20

READINGS: dict[str, Callable[[throng.Simulation], object]] = {
    "`step()` alone": lambda _: None,
    "`step()` and `positions()`": throng.Simulation.positions,
    "`step()` and `people()`": throng.Simulation.people,
    "`step()` and `people(full=True)`": partial(throng.Simulation.people, full=True),
}


def counterflow() -> throng.Scene:
    """One person a square metre, half of them bound each way."""
    ends = {"west": -50, "east": SIDE + 49}
    crowd = throng.Scatter(PEOPLE // 2, shapely.box(0, 0, SIDE, SIDE))
    return throng.Scene(
        time_limit=SECONDS,
        floors=[{"walkable": [shapely.box(-50, 0, SIDE + 50, SIDE)]}],
        exits=[{"name": end, "area": shapely.box(x, 0, x + 1, SIDE)} for end, x in ends.items()],
        groups=[{"name": end, "place": crowd, "goal": throng.Exit(end)} for end in ends],
    )


def by_command(program: str, scene: Path, threads: int) -> str:
    line = [program, "run", str(scene), "--json", "--threads", str(threads)]
    return str(json.loads(subprocess.check_output(line))["state_hash"])


def by_python(scene: Path, read: Callable[[throng.Simulation], object]) -> str:
    simulation = throng.Simulation(throng.Scene.load(scene))
    while not simulation.finished:
        simulation.step()
        read(simulation)
    return str(simulation.results()["state_hash"])


def timed(run: Callable[[], str]) -> tuple[float, float, str]:
    """The seconds by the clock and of the processors, and the state hash."""
    clock, processors = time.perf_counter(), sum(os.times()[:4])
    state_hash = run()
    return time.perf_counter() - clock, sum(os.times()[:4]) - processors, state_hash


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="throng")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    throng.set_threads(options.threads)
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "counterflow.ron")
        counterflow().save(scene)
        sides = {"`throng run`": partial(by_command, options.program, scene, options.threads)}
        sides |= {name: partial(by_python, scene, read) for name, read in READINGS.items()}
        rounds = [[timed(run) for run in sides.values()] for _ in range(options.rounds)]
    if len({state_hash for one in rounds for *_, state_hash in one}) > 1:
        raise SystemExit("The runs differ, so the program and the package are of other sources.")

    print(f"| {PEOPLE:,} people, threads: {options.threads} | seconds | by the clock | processor |")
    print("|---|---|---|---|")
    for side, name in enumerate(sides):
        seconds = statistics.median(one[side][0] for one in rounds)
        clock = statistics.median(one[side][0] / one[0][0] for one in rounds)
        processor = statistics.median(one[side][1] / one[0][1] for one in rounds)
        print(f"| {name} | {seconds:.2f} | {clock:.2f} | {processor:.2f} |")


if __name__ == "__main__":
    main()
