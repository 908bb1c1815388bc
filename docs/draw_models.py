"""Draws the plots of docs/models.md. It needs matplotlib and pandas.

Usage, from the repository's root: python3 docs/draw_models.py PATH/TO/throng
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

COLOURS = {"aggressive": "#de3832", "impulsive": "#3eb452", "shy": "#d4a900", "neutral": "#427ae2"}


def tracks(scene, *options):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "tracks.csv")
        output = ["--trajectories", file, "--fps", "2"]
        command = [sys.argv[1], "run", f"scenes/{scene}.ron", *output, *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return pd.read_csv(file)


def save(name):
    plt.tight_layout()
    plt.savefig(Path(__file__).parent / "images" / f"{name}.png", dpi=80)


_, axes = plt.subplots(2, 2, figsize=(11, 6.4), sharex=True, sharey=True)
for axis, (name, colour) in zip(axes.flat, COLOURS.items(), strict=True):
    crossing = tracks("pass-through", "--variant", name).query("group == 'crossing'")
    for _, path in crossing.groupby("id"):
        axis.plot(path.x, path.y, color=colour, linewidth=0.4)
    axis.set(title=name, aspect="equal", xlabel="m")
save("pass-through")

_, axis = plt.subplots(figsize=(6, 3.4))
last_seen = tracks("narrow-passage").groupby(["personality", "id"]).time.max()
for name, colour in COLOURS.items():
    axis.step(sorted(last_seen[name]), range(1, len(last_seen[name]) + 1), color=colour, label=name)
axis.set(xlabel="s", ylabel="people out")
axis.legend()
save("narrow-passage")

_, axes = plt.subplots(1, 3, figsize=(11, 3.2), sharey=True)
people = tracks("fire-evacuation").assign(sadness=lambda rows: -rows.happiness)
for axis, feeling in zip(axes, ["stress", "anger", "sadness"], strict=True):
    for name, colour in COLOURS.items():
        # Those who have left keep their last value, or the last few would make the curve.
        levels = (
            people[people.personality == name]
            .pivot(index="time", columns="id", values=feeling)
            .ffill()
        )
        axis.plot(levels.mean(axis=1), color=colour, label=name)
    axis.set(title=feeling, xlabel="s")
axes[0].legend()
save("fire-evacuation")
