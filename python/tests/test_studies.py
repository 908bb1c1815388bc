from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import throng


def test_a_study_is_the_commands(command):
    vary = {
        "groups.guests.place.0": np.array([5, 9]),
        "groups.guests.personality": ["shy", "tense"],
    }
    study = throng.study("hall", seeds=range(2, 5), vary=vary, out="own")
    flags = ["--vary=groups.guests.place.0=5,9", "--vary=groups.guests.personality=shy,tense"]
    said = command("study", "hall", "--seeds", "2..4", "--out", "right", *flags)
    assert study.answer == said.stdout.strip()
    assert Path("own/results.csv").read_text() == Path("right/results.csv").read_text()
    columns = ["scene", *vary, "seed", "last_out", "exits.east.count", "state_hash"]
    right = pd.read_csv("right/results.csv")[columns]
    pd.testing.assert_frame_equal(study.table[columns], right, check_dtype=False)
    assert [run["seed"] for run in study.results] == [2, 3, 4] * 4
    assert command("report", "own", "-o", "a.html").returncode == 0
    assert study.html == Path("a.html").read_text(encoding="utf-8")


def test_scenes_from_keywords_are_compared_by_variant(room, final_results):
    variants = [{"name": "a, b", "time_limit": 3}, {"name": "plain"}]
    scenes = {"one": room(variants=variants), "two": room(variants=variants, time_step=0.1)}
    vary = {"variant": ["a, b", "plain"], "groups.guests.speed": [throng.Uniform(1, 2)]}
    table = throng.study(scenes, seeds=[7], vary=vary).table
    assert table[["scene", "variant", "out"]].to_numpy().tolist() == [
        ["one", "a, b", 0],
        ["one", "plain", 20],
        ["two", "a, b", 0],
        ["two", "plain", 20],
    ]
    alone = scenes["two"].replace(seed=7, set={"groups.guests.speed": throng.Uniform(1, 2)})
    assert table.state_hash.iloc[-1] == final_results(alone)["state_hash"]


def test_a_figure_that_no_run_has_is_not_a_number(room):
    last_out = throng.study(room(time_limit=1), seeds=[1, 2]).table.last_out
    assert (last_out.dtype, last_out.isna().all()) == (float, True)


def test_a_folder_is_taken_up_only_by_the_same_study(room):
    throng.study(room(), seeds=[1], out="runs")
    (first,) = Path("runs/runs").iterdir()
    written = first.stat().st_mtime_ns
    assert len(throng.study(room(), seeds=[1, 2], out="runs").table) == 2
    assert first.stat().st_mtime_ns == written
    with pytest.raises(throng.FileError, match=r"of a different scene.*give another `out`"):
        throng.study(room(time_limit=9), seeds=[1], out="runs")


def test_a_study_stops_once_it_is_precise(room):
    assert len(throng.study(room(), seeds=range(100), within=60).table) == 10
    with pytest.warns(UserWarning, match="the seeds ran out"):
        throng.study(room(), seeds=range(3), within=0)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"seeds": 10}, TypeError, "seeds must be a list or a range"),
        ({"seeds": []}, ValueError, "seeds must have from 1"),
        ({"seeds": range(10**12)}, ValueError, "seeds must have from 1"),
        ({"seeds": [1, 3]}, ValueError, "follow on from each other"),
        ({"vary": {"time_limit": 5}}, TypeError, "must be a list"),
        ({"vary": {"time_limit": [5, 5]}}, ValueError, "`5` is given twice"),
        ({"vary": {"time_limt": [5]}}, throng.SceneError, "did you mean `time_limit`"),
        ({"vary": {"seed": [5]}}, ValueError, "`seed` is varied twice"),
    ],
)
def test_a_bad_study_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        throng.study("hall", **({"seeds": [1]} | arguments))
