"""Writes `throng/keywords.py` and `throng/fields.py` from the Rust types of the scene format.

After changing one of those types, install the package and run this. A test fails until then.
The names and types come from the native module, and the words from Rust's doc comments.
"""

from __future__ import annotations

import keyword
import re
import subprocess
import sys
import textwrap
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from throng._schema import Type, named_types

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "python/tools/generate.py writes this file from the Rust types."

#: What to call values that Rust leaves unnamed, where their type would say too little.
VALUE_NAMES = {
    "Accuse": "id",
    "AllOutWithin": "seconds",
    "Always": "claim",
    "Circle": "centre radius",
    "CloseLane": "service lane",
    "Collapse": "id",
    "Divert": "post to",
    "Escalator": "speed",
    "Exponential": "mean",
    "File": "path",
    "InSeeds": "least seeds claim",
    "Leg": "corner",
    "LogNormal": "mean deviation",
    "Meter": "post rate",
    "Normal": "mean deviation",
    "OnAverage": "seeds claim",
    "OpenLane": "service lane",
    "Png": "hexadecimal",
    "Rect": "corner opposite",
    "Repeat": "seconds",
    "Seconds": "start end",
    "SetParameter": "path value",
    "StirOne": "id emotion amount",
    "Uniform": "low high",
    "Wall": "points thickness",
    "Wkt": "text",
}
KIND_NAMES = {"text": "name", "integer": "count", "enum": "area", "list": "points"}
PLAIN = {"bool": "bool", "text": "str"}


def is_bare(payload: Type) -> bool:
    return payload.kind == "tuple" and not payload.items


def enums_with_values() -> list[Type]:
    """Only these have classes. The keywords of the others are just strings."""
    enums = (one for one in named_types().values() if one.kind == "enum")
    return [one for one in enums if not all(map(is_bare, one.members.values()))]


def parts_of(path: str) -> list[str]:
    return path.split("<")[0].split("::")


@cache
def python_names() -> dict[str, str]:
    """For each type but the fields of a keyword. Where two are alike, their modules tell which."""
    payloads = {held.path for one in enums_with_values() for held in one.members.values()}
    names = {
        path: parts_of(path)[-1].removeprefix("Raw").replace("SceneFile", "SceneFields")
        for path in named_types()
        if path not in payloads
    }
    names = {path: name.replace("Keyed", "Mood") for path, name in names.items()}
    uses = Counter(names.values())
    for path, name in names.items():
        module = parts_of(path)[-2].title()
        if uses[name] > 1:
            names[path] = (parts_of(path)[1].title() if module == name else module) + name
            names[path] = names[path].replace(name * 2, name)
    return names


def annotation(wanted: Type, module: str = "") -> str:
    inner = [annotation(item, module) for item in wanted.items]
    if wanted.kind == "list" and wanted.items[0].kind == "point":
        return f"{module}Points"
    if wanted.kind == "list" and inner == [f"{module}Shape"]:
        return f"{module}Shapes"
    if wanted.kind == "list" and wanted.items[0].kind == "struct":
        return f"Sequence[{inner[0]}] | {module}Table"
    forms = {
        "integer": f"{module}Whole",
        "number": f"{module}Number",
        "point": f"{module}Point",
        "option": " | ".join([*inner, "None"]),
        "union": " | ".join(inner),
        "list": f"Sequence[{''.join(inner)}]",
        "map": f"Mapping[str, {''.join(inner)}]",
        "tuple": f"tuple[{', '.join(inner)}]",
    }
    return (PLAIN | forms).get(wanted.kind) or module + python_names()[wanted.path]


def doc_comment(path: str, *members: str) -> str:
    """What Rust says of a type, or of something within it."""
    crate, *parts = parts_of(path)
    modules = [part for part in parts if part.islower()]
    name, *within = [*parts[len(modules) :], *members]
    folder = ROOT.joinpath("crates", crate.removeprefix("throng_"), "src", *modules)
    file = folder / "mod.rs" if folder.is_dir() else folder.with_suffix(".rs")
    source = file.read_text(encoding="utf-8")
    before = r"((?:^ *(?:///|#\[).*\n)*)^ *(?:pub\S* )?"
    found = re.search(rf"{before}(?:struct|enum) {name}\b", source, re.MULTILINE)
    for member in within:
        if found:
            end = r"^}" if member is within[0] else r"^    [A-Z}]"
            source = re.split(end, source[found.end() :], maxsplit=1, flags=re.MULTILINE)[0]
            found = re.search(rf"{before}{member}\b", source, re.MULTILINE)
    return " ".join(re.findall(r"/// (.*)", found[1])) if found else ""


def reference_row(name: str) -> str:
    """What the scene reference says of a keyword, without its links."""
    page = (ROOT / "docs/scenes.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| `{name}[(`][^|]*\| (.+) \|$", page, re.MULTILINE)
    return re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", row[1]) if row else ""


def spelt(field: str) -> str:
    return f"{field}_" if keyword.iskeyword(field) else field


def docstring(paragraphs: list[str], arguments: dict[str, str]) -> str:
    def wrapped(text: str, first: str, rest: str) -> str:
        return textwrap.fill(text, 93, initial_indent=first, subsequent_indent=rest)

    blocks = [wrapped(text, "    ", "    ") for text in dict.fromkeys(paragraphs) if text]
    told = [wrapped(f"{n}: {text}", " " * 8, " " * 12) for n, text in arguments.items() if text]
    if told:
        blocks.append("\n".join(["    Args:", *told]))
    body = "\n\n".join(blocks).lstrip()
    return f'    """{body}\n    """\n' if "\n" in body else f'    """{body}"""\n'


def parameters(name: str, payload: Type) -> str:
    if payload.kind == "struct":
        optional = [field for field in payload.members if field not in payload.required]
        typed = {
            field: f"{spelt(field)}: {annotation(holds.bare, 'fields.')}"
            for field, holds in payload.members.items()
        }
        rest = ["*", *(f"{typed[field]} | None = None" for field in optional)] if optional else []
        return ", ".join(["self", *(typed[field] for field in payload.required), *rest])
    names = VALUE_NAMES.get(name, "").split()
    if len(names) != len(payload.items):
        names = [KIND_NAMES.get(item.kind, "value") for item in payload.items]
    if len(set(names)) < len(names):
        names = [f"{one}{rank}" for rank, one in enumerate(names, 1)]
    values = [
        f"{one}: {annotation(item, 'fields.')}"
        for one, item in zip(names, payload.items, strict=True)
    ]
    return ", ".join(["self", *values, "/"]) if values else "self"


def keyword_class(name: str, owners: list[Type]) -> str:
    said = [doc_comment(owner.path, name) for owner in owners]
    said[0] = said[0] or reference_row(name)
    kinds = " or ".join(f"`fields.{python_names()[owner.path]}`" for owner in owners)
    arguments = {
        spelt(field): doc_comment(owner.members[name].path, field)
        for owner in owners
        for field in owner.members[name].members
    }
    text = f"class {name}(Keyword):\n{docstring([*said, f'One form of {kinds}.'], arguments)}\n"
    forms = list(dict.fromkeys(parameters(name, owner.members[name]) for owner in owners))
    if len(forms) > 1:
        text += "".join(f"    @overload\n    def __init__({one}) -> None: ...\n" for one in forms)
        forms = ["self, *values: object, **named: object"]
    return f"{text}    def __init__({forms[0]}) -> None: ...\n"


def keywords_module() -> str:
    owners = defaultdict(list)
    for enum in enums_with_values():
        for name in enum.members:
            owners[name].append(enum)
    names = sorted(owners)
    return f'''"""The keywords of the scene format, which `throng` also has by these names.

{NOTICE}
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

from ._keyword import Keyword

if TYPE_CHECKING:
    from . import fields

__all__ = {names}

''' + "\n".join(keyword_class(name, owners[name]) for name in names)


def alias(name: str, enum: Type) -> str:
    bare = [member for member, payload in enum.members.items() if not payload.needs_values]
    choices = [f"Literal{bare}"] if bare else []
    if enum in enums_with_values():
        choices += [f"keywords.{member}" for member in enum.members]
        choices += [f"type[keywords.{member}]" for member in bare]
    if "File" in enum.members:
        choices.append("PathLike[str]")
    if "Wkt" in enum.members:
        choices.append("BaseGeometry")
    return f"{name}: TypeAlias = {' | '.join(choices)}\n"


def typed_dict(name: str, struct: Type) -> str:
    types = {
        field: annotation(holds.bare) + ("" if field in struct.required else " | None")
        for field, holds in struct.members.items()
    }
    if any(map(keyword.iskeyword, types)):
        types |= {spelt(field): written for field, written in types.items()}
        return f"{name} = TypedDict({name!r}, {types}, total=False)\n"
    needed = [f"`{field}`" for field in struct.required if field != "version"]
    needs = f"It needs {', '.join(needed)}." if needed else "Each field has a default."
    lines = "".join(f"    {field}: {written}\n" for field, written in types.items())
    return f"class {name}(TypedDict, total=False):\n{docstring([needs], {})}\n{lines}"


def fields_module() -> str:
    types = {name: named_types()[path] for path, name in python_names().items()}
    ordered = sorted(types.items())
    aliases = "".join(alias(name, one) for name, one in ordered if one.kind == "enum")
    structs = "\n".join(typed_dict(name, one) for name, one in ordered if one.kind == "struct")
    return f'''"""The types of a scene's fields, for type checkers and editors.

No key is marked as required, since a scene may take it from its base.
{NOTICE}
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from . import keywords
from ._arguments import Number as Number
from ._arguments import Whole as Whole


class Table(Protocol):
    """A data frame. Without stubs, pandas's own class is `Any`, and would let anything pass."""

    def itertuples(self) -> Iterable[Any]: ...


Point: TypeAlias = Sequence[Number] | NDArray[Any] | shapely.Point
Points: TypeAlias = (
    Sequence[Point] | NDArray[Any] | Table | shapely.Point | shapely.MultiPoint | shapely.LineString
)
{aliases}Shapes: TypeAlias = Sequence[Shape] | Shape

{structs}'''


def modules() -> dict[str, str]:
    """The text of each file, by its name, before it is formatted."""
    return {"keywords.py": keywords_module(), "fields.py": fields_module()}


if __name__ == "__main__":
    for file_name, module_text in modules().items():
        target = ROOT / "python/throng" / file_name
        target.write_text(module_text, encoding="utf-8")
        subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", target], check=True)
