from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from shapely import box

import throng
from throng import Scene, Simulation


@pytest.fixture
def upstairs():
    """One person, whose only way down is a lift."""

    def make(goal):
        scene = Scene(
            time_limit=200,
            floors=[{"name": name, "walkable": box(0, 0, 10, 10)} for name in ("low", "high")],
            lifts=[{"name": "lift", "area": box(0, 0, 2, 2), "serves": ["high"]}],
            exits=[{"name": "out", "area": box(9, 4, 10, 6)}],
            groups=[{"name": "g", "floor": "high", "place": throng.At([(5, 5)]), "goal": goal}],
        )
        return Simulation(scene)

    return make


def test_somebody_who_is_sent_takes_the_lift(upstairs):
    simulation = upstairs("Stay")
    with pytest.raises(TypeError, match="a point needs floor="):
        simulation.send(1, (5, 8))
    for floor in "low", "high":
        simulation.send(1, (5, 8), floor=floor)
        simulation.run_until(simulation.time + 60)
        assert simulation.count(floor=floor, area=box(4, 7, 6, 9)) == 1
    simulation.send(1, "out")
    simulation.run()
    assert simulation.results()["out"] == 1


@pytest.mark.parametrize(
    ("direction", "place"), [((0, 1), box(0, 9, 3, 10)), ((0, 0), box(0, 0, 3, 3))]
)
def test_a_rider_who_is_steered_first_ends_the_ride(upstairs, direction, place):
    simulation = upstairs("AnyExit")
    assert simulation.run_until(lambda now: now.people("in_lift")["in_lift"].any())
    simulation.steer(1, direction)
    before = simulation.positions()
    simulation.step(20)
    assert np.array_equal(simulation.positions(), before)
    simulation.run_until(100)
    assert simulation.count(floor="low", area=place) == 1


def test_somebody_who_is_held_gives_up_the_lift(upstairs):
    simulation = upstairs("AnyExit")
    simulation.run_until(1)
    simulation.steer(1, (0, 0))
    simulation.run_until(100)
    assert simulation.count(floor="high") == 1


@pytest.mark.parametrize(
    "to",
    [
        pd.DataFrame({"id": [1, 2], "y": [2, 8], "group": "guests", "x": [3, 5]}),
        [shapely.Point(3, 2), shapely.Point(5, 8)],
    ],
)
def test_each_is_sent_to_a_point_of_their_own(room, to):
    simulation = Simulation(room())
    simulation.send({2, 1}, to)
    simulation.run_until(40)
    np.testing.assert_allclose(simulation.positions(), [(3, 2), (5, 8)], atol=0.5)


def test_a_row_of_a_table_is_a_point(room):
    simulation = Simulation(room())
    simulation.send(1, pd.Series({"group": "guests", "y": 2, "x": 3}))
    assert simulation.interventions().description[0] == "Send person 1 to (3, 2) on ground"


@pytest.mark.parametrize(
    ("to", "exits"),
    [
        (throng.Exit("west"), ["west", "west"]),
        (["west", throng.Exit("east")], ["west", "east"]),
        (np.array(["east", "west"]), ["east", "west"]),
        (pd.Series(["east", "west"]), ["east", "west"]),
    ],
)
def test_exits_come_in_many_forms(room, to, exits):
    scene = room(
        exits=[
            {"name": "east", "area": box(19, 4, 20, 6)},
            {"name": "west", "area": box(0, 4, 1, 6)},
        ],
        groups=[{"name": "g", "goal": "Stay", "place": throng.At([(10, 3), (10, 7)])}],
    )
    simulation = Simulation(scene)
    simulation.send([1, 2], to)
    simulation.run_until(30)
    assert simulation.accounts().safe_at.tolist() == exits


def test_orders_are_listed_and_reported(room, command):
    simulation = Simulation(room())
    simulation.steer(range(1, 11), (0, 1))
    simulation.run_until(1)
    earlier = simulation.snapshot()
    simulation.steer(5, (0, 0))
    simulation.restore(earlier)
    simulation.intervene(throng.Lock("east"))
    simulation.send([1, 2], "east")
    simulation.run_until(2)
    simulation.send(3, (4, 5))
    simulation.intervene(throng.Open("east"))
    simulation.release(1)
    done = [
        [0, "Steer 10 people (1, 2, 3, 4, 5, 6, 7, 8, …) along (0.00, 1.00)", False],
        [1, "Lock east", False],
        [1, "Send people 1, 2 to east", False],
        [2, "Send person 3 to (4, 5) on ground", False],
        [2, "Open east", False],
        [2, "Release person 1", False],
    ]
    assert simulation.interventions().to_numpy().tolist() == done

    simulation.save("own.html")
    simulation.save("run.sqlite")
    assert command("report", "run.sqlite", "-o", "recorded.html").returncode == 0
    for name in "own.html", "recorded.html":
        page = Path(name).read_text(encoding="utf-8")
        places = [page.index(description) for _, description, _ in done]
        assert places == sorted(places)


def test_a_report_counts_the_orders_that_it_has_no_room_for(room):
    simulation = Simulation(room())
    for _ in range(230):
        simulation.steer(1, (0, 0))
        simulation.step()
    simulation.save("a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    assert (len(simulation.interventions()), page.count("Have person 1 stand")) == (230, 200)
    assert "which are not listed: 30" in page


def test_an_order_overrides_pre_movement(room):
    group = {"name": "g", "place": throng.At([(5, 3), (5, 7)]), "pre_movement": throng.Fixed(100)}
    simulation = Simulation(room(groups=[group]))
    simulation.intervene("SoundAlarm")
    simulation.send(1, "east")
    simulation.run_until(30)
    assert simulation.people()["id"].tolist() == [2]
