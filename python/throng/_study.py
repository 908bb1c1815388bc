"""Many runs on all cores, over seeds and variations."""

from __future__ import annotations

import itertools
import json
import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from . import _arguments, _native, _ron
from ._arguments import Number, StrPath, Whole
from ._scene import Scene

SceneLike: TypeAlias = Scene | StrPath

#: A study's own limits, which keep an endless iterator from being read for ever.
_MOST_RUNS = 1_000_000
_MOST_VARIATIONS = 1000
#: A report names each variation by its value, and a word reads better with no quotes.
_QUOTED_WORD = re.compile(r'^"(?!(?i:none|true|false|nan|inf|infinity|[\d_e-]+)")([\w-]+)"$')


@dataclass(frozen=True, repr=False, eq=False)
class Study:
    """What `study` found."""

    #: A row a run: its `scene`, each varied value, its `seed`, and its results by dotted path.
    table: pd.DataFrame
    #: The results of each run, in the order of the table's rows.
    results: list[dict[str, Any]]
    #: The findings in plain words, as `throng study` prints them.
    answer: str
    #: The page that `throng report` would write.
    html: str

    def __repr__(self) -> str:
        return f"<throng.Study of {len(self.results)} runs>"

    def _repr_html_(self) -> str:
        # In a frame, as the page has styles of its own.
        style = "width:100%;height:36rem;border:0"
        return f'<iframe sandbox style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def _listed(name: str, values: object, most: int) -> list[Any]:
    if isinstance(values, str | Mapping | set | frozenset) or not isinstance(values, Iterable):
        raise _arguments.wrong_type(name, "a list or a range", values)
    found = list(itertools.islice(values, most + 1))
    if not 1 <= len(found) <= most:
        raise ValueError(f"{name} must have from 1 to {most} items")
    return found


def _by_name(scenes: object) -> dict[str, Scene]:
    def loaded(scene: object) -> Scene:
        return scene if isinstance(scene, Scene) else Scene.load(_arguments.path("a scene", scene))

    if isinstance(scenes, Mapping):
        names = _listed("scenes", scenes.keys(), _MOST_VARIATIONS)
        return {str(name): loaded(scenes[name]) for name in names}
    is_one = isinstance(scenes, str) or not isinstance(scenes, Iterable)
    named = {}
    for given in [scenes] if is_one else _listed("scenes", scenes, _MOST_VARIATIONS):
        scene = loaded(given)
        name = (scene.name or "scene") if given is scene else _arguments.path("a scene", given).stem
        if name in named:
            raise ValueError(f"two scenes are called `{name}`; give a dict of them by name")
        named[name] = scene
    return named


def _ends(seeds: object) -> tuple[int, int]:
    found = [_arguments.whole("a seed", seed) for seed in _listed("seeds", seeds, _MOST_RUNS)]
    if found != list(range(found[0], found[0] + len(found))):
        raise ValueError("seeds must follow on from each other, as in range(1, 11)")
    return found[0], found[-1]


def _axis(path: str, values: list[object]) -> str:
    """As `--vary` takes it."""
    if path.lower() == "variant":
        written = [_ron.setting("name", _arguments.text("a variant", name)) for name in values]
    else:
        written = [_ron.setting(path, value) for value in values]
    return f"{path}=" + ",".join(_QUOTED_WORD.sub(r"\1", value) for value in written)


def study(
    scenes: SceneLike | Iterable[SceneLike] | Mapping[Any, SceneLike],
    *,
    seeds: Iterable[Whole],
    vary: Mapping[str, Iterable[object]] | None = None,
    within: Number | None = None,
    out: StrPath | None = None,
) -> Study:
    """Runs each scene, with each combination of the varied values, on each seed.

    Args:
        scenes: A scene, a file or a shipped scene's name; or several, perhaps in a dict by name.
        seeds: Seeds that follow on from each other, such as `range(1, 31)`.
        vary: The values to try at each path, such as `{"groups.guests.place.0": [50, 100]}`.
            The path `variant` tries the scene's variants.
        within: Stop early, once each mean time to get out is known to within so many seconds.
        out: A folder to keep the runs in, for `throng report`. A study that was stopped goes on
            from what it finds there.
    """
    if not isinstance(vary, Mapping | None):
        raise _arguments.wrong_type("vary", "a dict", vary)
    axes = {
        _arguments.text("a path in vary", path): _listed(f"vary[{path!r}]", some, _MOST_VARIATIONS)
        for path, some in (vary or {}).items()
    }
    named, ends = _by_name(scenes), _ends(seeds)
    with (
        tempfile.TemporaryDirectory(prefix="throng-", ignore_cleanup_errors=True)
        if out is None
        else nullcontext(_arguments.path("out", out))
    ) as folder:
        found = json.loads(
            _native.run_study(
                [(name, scene._native) for name, scene in named.items()],
                [_axis(path, values) for path, values in axes.items()],
                ends,
                Path(folder),
                None if within is None else _arguments.number("within", within, least=0),
            )
        )
    if not found["is_precise"]:
        warnings.warn("the seeds ran out before every mean was known that closely", stacklevel=2)

    results = [run for _, run in found["runs"]]
    figures = pd.json_normalize(results)
    # A figure that no run has, such as `last_out` where nobody got out, is still a number.
    figures = figures.astype(dict.fromkeys(figures.columns[figures.isna().all()], float))
    combinations = list(itertools.product(named, *axes.values()))
    varied = pd.DataFrame(
        [[_cell(value) for value in combinations[index]] for index, _ in found["runs"]],
        columns=["scene", *(f"set.{path}" if path in figures else path for path in axes)],
    )
    table = pd.concat([varied, figures[["seed"]], figures.drop(columns="seed")], axis=1)
    return Study(table, results, "\n".join(found["answer"]), found["html"])


def _cell(value: object) -> object:
    """Something that a table can be grouped by."""
    return value if pd.api.types.is_scalar(value) else str(value)
