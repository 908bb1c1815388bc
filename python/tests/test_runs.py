import copy
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pedpy
import pytest
import shapely
from shapely import box

import throng
from throng import Refusal, Scene, Simulation


@pytest.mark.parametrize(
    "name", ["hall", "narrow-passage", "fire-evacuation", "care-home", "verification/rimea-08"]
)
def test_results_are_the_commands(name, command_results, final_results):
    scene = Scene.load(name, seed=3, set={"time_limit": 40})
    assert final_results(scene) == command_results(name, "--seed", 3, "--set", "time_limit=40")


def test_results_are_the_commands_after_rewinding(measured, command_results, final_results):
    measured.save("a.ron")
    right = command_results("a.ron")
    assert right["measures"]["middle"]["count"] == 20
    simulation = Simulation(measured)
    simulation.run_until(5)
    earlier = simulation.snapshot()
    simulation.intervene(throng.Lock("east"))
    simulation.steer([1, 2], (-1, 0))
    simulation.run_until(60)
    assert simulation.results()["out"] == 0
    simulation.restore(earlier)
    assert (simulation.time, earlier.time) == (5, 5)
    assert final_results(simulation) == right

    branch = Simulation(measured.replace())
    branch.restore(earlier)
    assert final_results(branch) == right


@pytest.mark.parametrize("threads", [1, 3])
def test_looking_and_threads_change_nothing(threads, command_results, final_results):
    throng.set_threads(threads)
    try:
        simulation = Simulation(Scene.load("hall"), fps=7)
        while not simulation.finished:
            simulation.step()
            simulation.people(full=True)
        assert final_results(simulation) == command_results("hall")
    finally:
        throng.set_threads(None)


def test_a_snapshot_of_another_scene_is_refused(room):
    simulation = Simulation(room())
    simulation.step(3)
    for other in room(seed=2), room(time_limit=9), Scene.load("hall"):
        with pytest.raises(Refusal, match="of another scene or seed"):
            simulation.restore(Simulation(other).snapshot())
    with pytest.raises(TypeError, match="must be a Snapshot"):
        simulation.restore(simulation)
    with pytest.raises(TypeError, match="restore its snapshot"):
        copy.deepcopy(simulation)
    assert simulation.steps == 3


def test_an_intervention_does_what_the_same_event_does(room, final_results):
    actions = [
        throng.AddBarrier("rope", from_=(15, 0), to=shapely.Point(15, 7)),
        throng.AddPeople(5, box(1, 1, 5, 5) - box(2, 2, 3, 3), group="guests"),
        throng.Spill("gas", box(0, 0, 3, 3), {"co": 500}),
        throng.StirOne(np.int64(3), "Stressed", 0.9),
        throng.SoundAlarm(),
        throng.SilenceAlarm(),
        throng.SetParameter("walking.time_gap", 0.9),
    ]
    simulation = Simulation(room())
    simulation.run_until(2)
    for action in actions:
        simulation.intervene(action)
    scripted = room(events=[{"at": 2, "do": action} for action in actions])
    results = final_results(simulation)
    assert (results["out"], results["state_hash"]) == (25, final_results(scripted)["state_hash"])
    assert simulation.interventions().iloc[0].tolist() == [2, "Put up rope", False]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (throng.Lock("eats"), "did you mean `east`"),
        ("lock", r"`Lock` needs values; use `throng.Lock\(…\)`"),
        (throng.Lock(3), "expected text"),
        (throng.AddPeople(-1, box(1, 1, 2, 2)), "count: invalid value"),
        (throng.Threat("dog", (1, float("nan")), 2), "at: expected a finite number"),
        (throng.Fixed(1), "unknown keyword `Fixed`"),
        ({"Lock": "east"}, "expected one of `Open`"),
        (None, "unknown keyword `None`"),
        (print, "cannot hold a value of type"),
    ],
)
def test_a_bad_intervention_changes_nothing(room, action, message):
    simulation = Simulation(room())
    with pytest.raises(Refusal, match=message):
        simulation.intervene(action)
    assert simulation.interventions().empty


def test_an_intervention_that_needs_no_values_may_be_its_name(room):
    simulation = Simulation(room())
    simulation.intervene("SoundAlarm")
    assert simulation.interventions().description.tolist() == ["Sound the alarm"]


def test_run_until_says_whether_it_got_there(room):
    simulation = Simulation(room())
    assert simulation.run_until(np.float32(1))
    assert simulation.run_until(lambda now: now.time > 1.2, every=0.5)
    assert simulation.time == 1.5
    assert simulation.run_until(lambda now: now.count() < 20)
    assert simulation.time == pytest.approx(simulation.accounts().safe.min(), abs=0.051)
    assert not simulation.run_until(lambda _: False)
    assert not simulation.run_until(500)
    steps = simulation.steps
    simulation.step(2)
    assert (simulation.finished, simulation.steps) == (True, steps + 2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda s: s.run_until(float("nan")), ValueError, "until must be 0 or more, not nan"),
        (lambda s: s.run_until("5"), TypeError, "until must be a number, not str"),
        (lambda s: s.run_until(10**400), ValueError, "until is too large"),
        (lambda s: s.step(-1), ValueError, "count must be from 0"),
        (lambda s: s.step(0.5), TypeError, "count must be a whole number"),
        (lambda s: s.people("sped"), ValueError, "no column `sped`; did you mean `speed`"),
        (lambda s: s.count(floor="grund"), ValueError, "did you mean `ground`"),
        (lambda s: s.count(area=(0, 0, 1, 1)), TypeError, "area must be a Shapely polygon"),
        (lambda s: s.table("exit"), ValueError, "did you mean `exits`"),
        (lambda s: s.inspect(99), Refusal, "person 99 is not in the place"),
        (lambda s: s.steer([1, 99], (1, 0)), Refusal, "person 99 is not in the place"),
        (lambda s: s.steer([1.5], (1, 0)), TypeError, "ids must be a whole number"),
        (lambda s: s.steer([True], (1, 0)), TypeError, "ids must be a whole number"),
        (lambda s: s.steer(-1, (1, 0)), ValueError, "ids must be from 1"),
        (lambda s: s.steer(1, (np.nan, 0)), ValueError, "direction must hold finite numbers"),
        (lambda s: s.steer([1, 2], np.ones((3, 2))), ValueError, r"shape \(2,\) or \(2, 2\)"),
        (lambda s: s.send(1, (1e300, 5)), Refusal, "outside the walkable area of `ground`"),
        (lambda s: s.send([1, 2], [(5, 5), (50, 5)]), Refusal, r"\(50, 5\) is outside"),
        (lambda s: s.send(1, "eats"), Refusal, "did you mean `east`"),
        (lambda s: s.send([1, 2], ["east", "eats"]), Refusal, "did you mean `east`"),
        (lambda s: s.send([1, 2, 3], ["east"] * 2), ValueError, "one for each of 3, not 2"),
        (lambda s: s.send([1, 2], ["east", (1, 1)]), TypeError, "each exit of to must be"),
        (lambda s: s.save("nowhere/run.sqlite"), throng.FileError, "folder does not exist"),
        (lambda s: s.trajectories(fps=0), ValueError, "fps must be from 0.01 to 1000"),
        (lambda s: s.save("run.ron"), ValueError, "must end in .sqlite"),
        (lambda s: s.save("nowhere/run.csv"), throng.FileError, "folder does not exist"),
        (lambda _: Simulation("hall"), TypeError, "scene must be a Scene"),
    ],
)
def test_a_bad_argument_is_refused_and_changes_nothing(room, call, error, message):
    simulation, untouched = Simulation(room()), Simulation(room())
    with pytest.raises(error, match=message):
        call(simulation)
    simulation.step(10)
    untouched.step(10)
    assert simulation.state_hash == untouched.state_hash


def test_people_are_the_rows_of_the_commands_trajectories(command):
    assert (
        command("run", "fire-evacuation", "--until", 30, "--trajectories", "a.csv").returncode == 0
    )
    right = pd.read_csv("a.csv").query("time == 30").reset_index(drop=True)
    simulation = Simulation(Scene.load("fire-evacuation"))
    simulation.run_until(30)
    people = pd.DataFrame(simulation.people(full=True))
    shared = [column for column in right if column in people]
    assert {"id", "x", "floor", "group", "personality", "stress", "dose"} <= set(shared)
    pd.testing.assert_frame_equal(people[shared], right[shared], check_dtype=False, atol=6e-4)
    assert np.array_equal(simulation.positions(), people[["x", "y"]])
    assert list(simulation.people("dose", "id")) == ["dose", "id"]
    assert all(column in Simulation.people.__doc__ for column in people)


def test_an_empty_place_gives_empty_tables(room):
    simulation = Simulation(room(groups=[]))
    assert simulation.positions().shape == (0, 2)
    assert pd.DataFrame(simulation.people(full=True)).shape == (0, 21)
    assert simulation.trajectories().empty
    assert simulation.accounts().empty


def test_people_are_counted_by_floor_room_group_and_area(room):
    scene = room(
        floors=[{"name": name, "walkable": box(0, 0, 20, 10)} for name in ("low", "high")],
        rooms=[{"name": "corner", "floor": "high", "area": box(0, 0, 4, 4), "thickness": 0}],
        groups=[
            {"name": "a", "place": throng.At([(1, 1), (9, 9)])},
            {
                "name": "b",
                "floor": "high",
                "goal": "Stay",
                "place": throng.At([(1, 1), (2, 2), (9, 9)]),
            },
        ],
    )
    count = Simulation(scene).count
    assert [count(), count(floor="LOW"), count(group="b"), count(room="corner")] == [5, 2, 3, 2]
    assert [count(area=box(8, 8, 10, 10)), count(floor="high", group="a")] == [2, 0]


def test_steered_people_obey_until_released(room):
    simulation = Simulation(
        room(groups=[{"name": "g", "place": throng.At([(10, y) for y in (1, 3, 5, 7, 9)])}])
    )
    simulation.steer([1, 2], [(-1e300, 0), (0, 0)])
    simulation.send(3, shapely.Point(3, 6))
    simulation.steer(np.array([4]), (0, 0))
    simulation.send(4, "east")
    simulation.run_until(30)
    assert simulation.people()["id"].tolist() == [1, 2, 3]
    np.testing.assert_allclose(simulation.positions(), [(0.2, 1), (10, 3), (3, 6)], atol=0.5)
    assert any("steered from Python" in why for _, why in simulation.inspect(1)["reasons"])

    steered = simulation.snapshot()
    simulation.release(1)
    simulation.run_until(60)
    assert simulation.people()["id"].tolist() == [2, 3]
    simulation.restore(steered)
    simulation.run_until(60)
    assert simulation.count() == 3
    simulation.release()
    simulation.run()
    assert simulation.results()["out"] == 5


def test_tables_are_the_commands(measured, command):
    measured.save("a.ron")
    said = command(
        "run", "a.ron", "--fps", 16, "--trajectories", "right.csv", "--people", "people.csv"
    )
    assert said.returncode == 0
    simulation = Simulation(measured)
    simulation.run()
    simulation.save("own.csv", fps=16)
    assert Path("own.csv").read_bytes() == Path("right.csv").read_bytes()

    tracks = simulation.trajectories(fps=16)
    right = pd.read_csv("right.csv")[tracks.columns]
    pd.testing.assert_frame_equal(tracks, right, check_dtype=False, atol=6e-4)
    assert all(column in Simulation.accounts.__doc__ for column in simulation.accounts())
    accounts = simulation.accounts().replace("", np.nan)
    right = pd.read_csv("people.csv")
    pd.testing.assert_frame_equal(accounts.astype(right.dtypes), right)
    assert simulation.table("exits").loc["east", "count"] == 20
    assert simulation.table("measures").loc["middle", "groups.guests.count"] == 20


def test_a_run_is_made_again_with_all_that_was_done_to_it(measured, command):
    kept, bare = Simulation(measured, fps=10), Simulation(measured)
    for simulation in kept, bare:
        simulation.steer(1, (0, 1))
        simulation.run_until(2)
        earlier = simulation.snapshot()
        simulation.intervene(throng.Collapse(2))
        simulation.run_until(4)
        simulation.restore(earlier)
        simulation.intervene(throng.Lock("east"))
        simulation.send([3, 4], [(1, 1), (2, 8)])
        simulation.run_until(6)
        simulation.release(1)
        simulation.intervene(throng.Open("east"))
        simulation.run_until(12)
    pd.testing.assert_frame_equal(bare.trajectories(), kept.trajectories())

    bare.save("run.sqlite")
    with closing(sqlite3.connect("run.sqlite")) as recording:
        metadata = dict(recording.execute("SELECT * FROM throng_metadata"))
    assert bare.state_hash in metadata["results"]
    assert metadata["build"].endswith("with a plugin")
    assert command("report", "run.sqlite", "-o", "right.html").returncode == 0
    bare.save("own.html")
    assert "Lock east" in Path("own.html").read_text(encoding="utf-8")


def test_pedpy_gets_one_floor():
    simulation = Simulation(Scene.load("verification/rimea-02"))
    simulation.run()
    rows = simulation.trajectories(fps=5)
    floors = list(rows.floor.unique())
    assert len(floors) > 1
    for floor in floors:
        tracks = simulation.to_pedpy(floor, fps=5)
        assert (tracks.frame_rate, len(tracks.data)) == (5, (rows.floor == floor).sum())


def stairwell(storeys):
    well = {"name": "stair", "foot": (5, 3), "back": (1, 2), "width": 1.2}
    return Scene(
        floors=[{"name": f"L{n}", "walkable": box(0, 0, 12, 8)} for n in range(storeys + 1)],
        stairwells=[well | {"lower": "L0", "upper": f"L{storeys}"}],
        exits=[{"name": "out", "area": box(11, 3, 12, 5)}],
        groups=[{"name": "g", "floor": f"L{storeys}", "place": throng.At([(8, 3), (9, 5)])}],
    )


def test_pedpy_gets_no_surfaces_that_lie_over_each_other():
    scene, flight = stairwell(2), "stair flight 1 above L0"
    simulation = Simulation(scene, fps=5)
    assert simulation.run_until(lambda now: now.count(floor=flight))
    simulation.run()
    for owner in scene, simulation:
        with pytest.raises(ValueError, match=f"`stair` lie over each other; .*`{flight}`"):
            owner.to_pedpy("stair")
    tracks = simulation.to_pedpy(flight)
    assert pedpy.is_trajectory_valid(traj_data=tracks, walkable_area=scene.to_pedpy(flight))
    rows = simulation.trajectories().query("floor == 'stair'")
    lowest = tracks.data.merge(rows, on=["id", "frame"]).z
    assert len(lowest) == len(tracks.data)
    assert lowest.max() == pytest.approx(rows.z.max() / 4, abs=0.2)


def test_pedpy_gets_a_stairwell_of_one_storey_whole():
    simulation = Simulation(stairwell(1))
    simulation.run()
    tracks, area = simulation.to_pedpy("stair"), simulation.scene.to_pedpy("stair")
    assert len(tracks.data) == (simulation.trajectories().floor == "stair").sum()
    assert pedpy.is_trajectory_valid(traj_data=tracks, walkable_area=area)


def test_pedpy_is_told_how_to_get_one_piece_of_a_floor():
    pieces = [box(0, 0, 4, 4), box(6, 0, 9, 4)]
    scene = Scene(floors=[{"name": name, "walkable": pieces} for name in "ab"])
    with pytest.raises(ValueError, match=r"has 2; .*walkable_area\('b'\)\.geoms"):
        scene.to_pedpy("b")


def test_a_stairwell_is_one_place_with_its_landings_and_a_lift_is_no_floor():
    scene = Scene.load("office-tower", variant="drill")
    assert scene.floors == [f"level {n}" for n in range(10)]
    simulation = Simulation(scene)
    assert simulation.run_until(lambda now: now.people("in_lift")["in_lift"].any(), every=2)
    on_floors = sum(simulation.count(floor=floor) for floor in scene.floors)
    on_stairs = [simulation.count(floor=stair) for stair in ("west stair", "east stair")]
    in_lift = simulation.people("in_lift")["in_lift"].sum()
    assert min(on_stairs) > 0
    assert on_floors + sum(on_stairs) + in_lift == simulation.count()
