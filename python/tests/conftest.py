import json
import os
import subprocess
from pathlib import Path

import pytest
import shapely

import throng

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    """The command line, built from the same sources as the package."""
    path = Path(os.environ.get("THRONG_PROGRAM", ROOT / "target/debug/throng"))
    assert path.is_file(), "run `cargo build`, or name the program in THRONG_PROGRAM"
    return path


@pytest.fixture
def command(program):
    def run(*words):
        return subprocess.run([program, *map(str, words)], capture_output=True, encoding="utf-8")

    return run


@pytest.fixture
def command_results(command):
    """What `throng run --json` prints, but for the one figure that depends on a clock."""

    def run(*words):
        said = command("run", *words, "--json")
        assert said.returncode == 0, said.stderr
        return _timeless(json.loads(said.stdout))

    return run


def _timeless(results):
    assert results.pop("step_wall_seconds") >= 0
    return results


@pytest.fixture
def final_results():
    def run(what):
        simulation = throng.Simulation(what) if isinstance(what, throng.Scene) else what
        simulation.run()
        return _timeless(simulation.results())

    return run


@pytest.fixture
def room():
    """Makes a scene in which twenty people leave a room, with any fields replaced."""

    def make(**fields):
        usual = {
            "floors": [{"walkable": [shapely.box(0, 0, 20, 10)]}],
            "exits": [{"name": "east", "area": shapely.box(19, 4, 20, 6)}],
            "groups": [{"name": "guests", "place": throng.Scatter(20, shapely.box(1, 1, 10, 9))}],
        }
        return throng.Scene(**(usual | fields))

    return make


@pytest.fixture
def measured(room):
    return room(
        measures=[
            throng.Line("middle", (12, 0), (12, 10)),
            throng.Area("front", shapely.box(14, 3, 18, 7), during=throng.Line("middle")),
            throng.Travel("across", from_="middle", to="front"),
        ]
    )
