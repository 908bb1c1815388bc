"""The package's types, words and metadata stay true to their sources."""

import ast
import inspect
import runpy
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import throng
from throng import _schema


def without_docstrings(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.unparse(tree)


def test_keywords_and_fields_are_those_of_the_rust_types(root):
    for name, text in runpy.run_path(root / "python/tools/generate.py")["modules"]().items():
        installed = Path(throng.__file__).with_name(name).read_text(encoding="utf-8")
        stale = f"{name} is stale; run python/tools/generate.py"
        assert without_docstrings(installed) == without_docstrings(text), stale


def test_the_schema_knows_what_is_required():
    group = _schema.scene().member("groups").item(0)
    assert group.required == ["name", "place"]
    assert [one.kind for one in group.member("personality").bare.items] == ["text", "map"]


def test_every_intervention_reaches_the_scenes_checks(room):
    samples = {
        "text": "x",
        "integer": 1,
        "number": 0.5,
        "bool": True,
        "point": (1, 1),
        "struct": {},
    }

    def sample(wanted):
        if wanted.kind == "enum":
            return throng.Rect((1, 1), (3, 3)) if "Rect" in wanted.members else "Happy"
        return samples[wanted.kind]

    applied = 0
    for name, payload in _schema.intervention().members.items():
        wanted = payload.items or [payload.members[field] for field in payload.required]
        try:
            throng.Simulation(room()).intervene(getattr(throng, name)(*map(sample, wanted)))
            applied += 1
        except throng.Refusal as refusal:
            message = str(refusal)
            assert "`x`" in message or name in (
                "AddBarrier",
                "PostStewards",
                "Accuse",
                "SendTeam",
            ), message
    assert applied >= 10


def test_the_stub_of_the_native_module_is_true():
    pytest.importorskip("mypy")
    line = [sys.executable, "-m", "mypy.stubtest", "throng._native"]
    Path("mypy.ini").write_text("[mypy]\nignore_errors = True")
    ended = subprocess.run(
        [*line, "--mypy-config-file", "mypy.ini"], capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout


def test_every_public_name_has_a_docstring():
    things = [getattr(throng, name) for name in throng.__all__]
    for owner in throng.Scene, throng.Simulation, throng.Snapshot:
        things += [thing for name, thing in inspect.getmembers(owner) if not name.startswith("_")]
    assert [thing for thing in things if not thing.__doc__] == []
    assert len(set(throng.__all__)) == len(throng.__all__)


def test_the_version_is_the_programs(command):
    assert command("--version").stdout.split() == ["throng", throng.__version__]
    assert metadata.version("throng") == throng.__version__


def test_both_pyprojects_describe_one_package(root):
    def package(path):
        text = (root / path).read_text(encoding="utf-8")
        lines = text[text.index("[build-system]") :].split("\n[tool.ruff]")[0].splitlines()
        paths = ("manifest-path", "python-source", "license-files", "readme")
        return [line for line in lines if not line.startswith(paths)]

    assert package("pyproject.toml") == package("python/pyproject.toml")
