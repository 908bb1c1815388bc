"""Opens Throng's files with PedPy and JuPedSim, and prints what they find as JSON.

headless/recordings.rs writes the files into the working folder and judges the answer.
"""

import json
from pathlib import Path

import jupedsim
import pedpy

DOOR = pedpy.MeasurementLine([(6, 1.4), (6, 2.6)])
CORRIDOR = pedpy.MeasurementArea([(5.5, 1.4), (7.5, 1.4), (7.5, 2.6), (5.5, 2.6)])


def measure(data):
    _, crossings = pedpy.compute_n_t(traj_data=data, measurement_line=DOOR)
    frames = sorted(crossings.frame)
    first, last = len(frames) // 5, len(frames) * 4 // 5
    steady = frames[first], frames[last]
    density = pedpy.compute_classic_density(traj_data=data, measurement_area=CORRIDOR)
    speeds = pedpy.compute_individual_speed(traj_data=data, frame_step=2).merge(data.data)
    inside = speeds.x.between(5.5, 7.5) & speeds.frame.between(*steady)
    return {
        "flow": (last - first) * data.frame_rate / (steady[1] - steady[0]),
        "density": density[density.frame.between(*steady)].density.mean(),
        "speed": speeds[inside].speed.mean(),
    }


def open_sqlite(name):
    data = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=Path(name))
    area = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=Path(name))
    assert pedpy.is_trajectory_valid(traj_data=data, walkable_area=area), name
    return data, area


recorded, walkable = open_sqlite("a.sqlite")
open_sqlite("format-1.sqlite")
recording = jupedsim.Recording("a.sqlite")
assert recording.geometry().bounds[2] == recording.bounds().xmax
found = {
    "text": measure(pedpy.load_trajectory(trajectory_file=Path("a.txt"))),
    "sqlite": measure(recorded),
    "walkable_area": walkable.area,
    "floor_people": open_sqlite("floor.sqlite")[0].number_pedestrians,
    "jupedsim": {
        "people": len(recording.frame(0).agents),
        "seconds": (recording.num_frames - 1) / recording.fps,
    },
}
print(json.dumps(found))
