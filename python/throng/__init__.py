"""A crowd simulator whose people have personalities and emotions.

Make a `Scene`, and play it with a `Simulation` or, over many seeds, with `study`. Lengths are
metres and times are seconds, with x east and y north.

    simulation = throng.Simulation(throng.Scene.load("hall"))
    simulation.run_until(5)
    simulation.intervene(throng.Lock("east"))
    simulation.run_until(60)
    simulation.results()["stranded"]

Every keyword of the scene format that takes values, such as `Scatter` or `Lock`, is a class here.
"""

from . import _arguments, _native, fields, keywords
from ._keyword import Keyword
from ._scene import Scene, shipped_scenes
from ._simulation import Simulation, Snapshot
from ._study import Study, study
from .errors import Error, FileError, InternalError, Refusal, SceneError, SceneWarning
from .keywords import *  # noqa: F403

__version__: str = _native.VERSION

__all__ = [
    "Error",
    "FileError",
    "InternalError",
    "Keyword",
    "Refusal",
    "Scene",
    "SceneError",
    "SceneWarning",
    "Simulation",
    "Snapshot",
    "Study",
    "fields",
    "set_threads",
    "shipped_scenes",
    "study",
]
__all__ += keywords.__all__


def set_threads(count: _arguments.Whole | None) -> None:
    """Sets how many threads compute, or with `None` one a core. No result depends on it."""
    _native.set_threads(0 if count is None else _arguments.whole("count", count, 1, 256))
