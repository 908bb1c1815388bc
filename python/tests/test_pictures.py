import os
import sys
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from shapely import box

import throng

MARKUP = '<script>alert("&")</script>'


def drawn(thing):
    return ElementTree.fromstring(thing._repr_html_())


def test_a_scene_draws_its_people_where_they_stand(room):
    east, north = 500_000, 6_000_000
    scene = room(
        floors=[{"walkable": box(east, north, east + 20, north + 10)}],
        exits=[],
        groups=[{"name": "g", "goal": "Stay", "place": throng.At([(east + 3, north + 8)])}],
    )
    (marks,) = drawn(scene).findall(".//g[circle]")
    *_, left, top = map(float, marks.get("transform").removeprefix("matrix(")[:-1].split())
    (dot,) = marks
    assert (left + float(dot.get("cx")), top - float(dot.get("cy"))) == (3, 2)


def test_a_run_draws_its_fire_trails_and_what_is_shut_now():
    simulation = throng.Simulation(throng.Scene.load("hall"))
    simulation.intervene(throng.StartFire("bin", (3, 3), age=60))
    simulation.intervene(throng.Lock("east"))
    simulation.run_until(20)
    words = set(drawn(simulation).itertext())
    assert {"fire", "smoke", "ways taken", "guests", "east (shut)"} <= words
    assert len(drawn(simulation).findall(".//circle")) == 61 + 1
    simulation.intervene(throng.Open("east"))
    assert "east" in set(drawn(simulation).itertext())


def test_windows_lifts_and_barriers_are_drawn_as_what_they_are(room):
    scene = room(
        floors=[{"name": name, "walkable": box(0, 0, 20, 10)} for name in ("low", "high")],
        windows=[{"name": "light", "from": (4, 0), "to": (6, 0), "escape": True}],
        lifts=[{"name": "car", "area": box(12, 8, 14, 10), "serves": ["high"]}],
    )
    assert list(scene.exits) == ["east"]
    words = set(drawn(scene).itertext())
    assert words & {"window", "lift", "east", "light", "barrier"} == {"window", "lift", "east"}

    simulation = throng.Simulation(scene)
    simulation.intervene(throng.AddBarrier("rope", (15, 1), (15, 7), floor="high"))
    low, high = drawn(simulation).findall(".//svg")
    rope = ".//path[@d='M15.00 1.00 15.00 7.00']"
    assert (len(low.findall(rope)), len(high.findall(rope))) == (0, 1)
    simulation.intervene(throng.Open("rope"))
    assert "barrier" not in set(drawn(simulation).itertext())


def test_names_stay_text(room):
    scene = room(
        name=f"title {MARKUP}",
        floors=[
            {"name": f"floor {MARKUP}", "walkable": box(0, 0, 20, 10)},
            {"name": "other", "walkable": box(0, 0, 5, 5)},
        ],
        exits=[{"name": f"exit {MARKUP}", "area": box(19, 4, 20, 6)}],
        groups=[{"name": f"group {MARKUP}", "place": throng.At([(1, 1)])}],
    )
    for thing in scene, throng.Simulation(scene):
        names = {f"{kind} {MARKUP}" for kind in ("title", "floor", "exit", "group")}
        assert names <= set(drawn(thing).itertext())
    frame = throng.study(scene, seeds=[1])._repr_html_()
    assert "title &lt;script&gt;" in unescape(frame)
    assert "<script" not in unescape(frame)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for the window is a script")
def test_show_hands_the_program_a_file_that_it_reads(room, program, tmp_path, monkeypatch):
    window = tmp_path / "window"
    window.write_text(
        f"#!{sys.executable}\nimport subprocess, sys\n"
        "verb = ['check'] if sys.argv[1].endswith('.ron') else ['report', '-o', 'a.html']\n"
        f"line = [{str(program)!r}, *verb, sys.argv[1]]\n"
        "sys.exit(subprocess.call(line, stdout=open('said', 'w')))"
    )
    window.chmod(0o755)
    monkeypatch.setenv("THRONG_PROGRAM", str(window))
    room().show()
    assert Path("said").read_text().endswith("scene.ron: ok\n")
    simulation = throng.Simulation(room())
    simulation.run()
    simulation.show()
    assert "20" in Path("said").read_text()

    window.write_text("#!/bin/sh\necho no display >&2\nexit 2")
    with pytest.raises(throng.FileError, match="ended with status 2:\nno display"):
        simulation.show()


def test_show_says_when_the_program_is_missing(room, monkeypatch):
    monkeypatch.delenv("THRONG_PROGRAM", raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(throng.FileError, match="needs the program `throng`"):
        room().show()
