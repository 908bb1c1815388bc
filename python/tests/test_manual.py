"""Runs the examples of docs/python.md and the README, and holds them to what the text says."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
SECTIONS = {part.splitlines()[0].lstrip("# "): part for part in re.split(r"\n(?=## )", PAGE)}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run(text):
    (code,) = blocks(text, "python")
    names = {}
    exec(code, names)
    return names


def test_every_example_has_a_test_here():
    assert len(blocks(PAGE, "python")) == 5


def test_the_readme():
    simulation = run((ROOT / "README.md").read_text(encoding="utf-8"))["simulation"]
    assert 0 < simulation.count() < 30


def test_the_first_example():
    names = run(SECTIONS["Throng from Python"])
    assert (names["locked"]["out"], names["simulation"].results()["out"]) == (0, 60)
    assert len(names["people"]) == 60
    assert Path("hall.ron").is_file()


def test_the_study():
    times = run(SECTIONS["Studies"])["times"]
    assert times[30] < times[60]


@pytest.mark.parametrize(
    ("section", "old", "new"),
    [
        ("Studies", '"hall"', 'throng.Scene(base="hall", time_limit=10)'),
        ("A phased evacuation", "throng.Scene(", "throng.Scene(time_limit=30,"),
    ],
)
def test_an_example_gives_no_times_if_somebody_is_left_inside(section, old, new):
    with pytest.raises(AssertionError):
        run(SECTIONS[section].replace(old, new))


def test_the_phased_evacuation():
    names = run(SECTIONS["A phased evacuation"])
    phased, together = names["phased"], names["together"]
    assert phased.safe.notna().sum() == together.safe.notna().sum() == 150
    assert len(names["alarms"]) == 5
    by_floor = phased.groupby("group").set_off.agg(["min", "max"])
    assert (by_floor["min"].to_numpy()[:-1] > by_floor["max"].to_numpy()[1:]).all()
    assert phased.safe.max() > together.safe.max()
    assert (phased.safe - phased.set_off).mean() < (together.safe - together.set_off).mean()


def test_the_station():
    section = SECTIONS["A station's demand"]
    Path("demand.csv").write_text(*blocks(section, "csv"))
    names = run(section)
    wanted = names["demand"].groupby("destination").people.sum()
    assert names["simulation"].table("exits")["count"].to_dict() == wanted.to_dict()
    assert names["people"].query("group == 'buses to platform'").entered.min() >= 30


def test_the_door_experiment():
    names = run(SECTIONS["A door experiment"])
    flows = names["flows"]
    assert flows[0.8] < flows[1.2] < flows[1.6]
    assert [flow / width for width, flow in flows.items()] == pytest.approx([1.8] * 3, abs=0.6)
    assert all(density >= 2 for density in names["densities"].values())
