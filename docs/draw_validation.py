"""Runs the validation scenes, and redraws docs/images/validation.svg and validation.md's table.

Usage: python3 docs/draw_validation.py [path to throng]. It needs matplotlib.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from statistics import mean

import matplotlib
import matplotlib.pyplot as plt

DOCS = Path(__file__).parent
THRONG = sys.argv[1] if len(sys.argv) > 1 else "throng"
SEEDS = range(1, 6)


def figure(scene, variant, measure, name):
    """The mean over the seeds of one figure of a measure."""
    command = [THRONG, "run", scene, "--variant", variant, "--json", "--seed"]
    runs = (
        subprocess.run([*command, str(seed)], capture_output=True, check=True) for seed in SEEDS
    )
    return mean(json.loads(run.stdout)["measures"][measure][name] for run in runs)


def claims(scene, pattern):
    """What a scene's claims say of each variant, whose name is its width or density times 100."""
    text = (DOCS.parent / "scenes" / f"{scene}.ron").read_text(encoding="utf-8")
    return {match["variant"]: match for match in re.finditer(pattern, text)}


def compare(axes, title, labels, scene, measure, name):
    found = claims(scene, r"abs\((?P<variant>[wd]\d+):\S+ / (?P<value>[\d.]+) - 1\)")
    xs = [int(variant[1:]) / 100 for variant in found]
    measured = [float(match["value"]) for match in found.values()]
    simulated = [figure(scene, variant, measure, name) for variant in found]
    axes.plot(xs, measured, "s", color="black", label="experiment")
    axes.plot(xs, simulated, "o-", color="tab:blue", label="Throng")
    axes.set(title=title, xlabel=labels[0], ylabel=labels[1], ylim=0)
    errors = [ours / theirs - 1 for ours, theirs in zip(simulated, measured, strict=True)]
    worst, at = max(zip(errors, xs, strict=True), key=lambda pair: abs(pair[0]))
    unit = labels[0].split(", ")[1]
    usual = mean(map(abs, errors))
    return f"| {title} | {100 * usual:.1f} % | {100 * worst:+.0f} %, at {at:g} {unit} |"


def single_file(axes):
    scene = "verification/rimea-16"
    found = claims(scene, r"(?P<low>[\d.]+) <= (?P<variant>d\d+):\S+ <= (?P<high>[\d.]+)")
    xs = [int(variant[1:]) / 100 for variant in found]
    low, high = ([float(match[end]) for match in found.values()] for end in ("low", "high"))
    simulated = [figure(scene, variant, "middle", "speed") for variant in found]
    axes.fill_between(xs, low, high, color="0.85", label="experiments, 10 to 90 %")
    axes.plot(xs, simulated, "o-", color="tab:blue", label="Throng")
    axes.set(title="Single file", xlabel="density, persons/m", ylabel="speed, m/s", ylim=0)
    inside = sum(a <= speed <= b for a, speed, b in zip(low, simulated, high, strict=True))
    return f"| Single file | {inside} of {len(xs)} densities lie in the band | |"


matplotlib.rcParams.update({"svg.hashsalt": "throng", "svg.fonttype": "none", "font.size": 9})
picture, ((doors, file), (one_way, both_ways)) = plt.subplots(
    2, 2, figsize=(9, 6.5), layout="constrained"
)
speeds = ("density, persons/m²", "speed, m/s")
rows = [
    compare(
        doors,
        "Flow through doors",
        ("width, m", "flow, persons/s"),
        "validation/doors",
        "door",
        "flow",
    ),
    compare(one_way, "Corridor, one way", speeds, "validation/corridor-one-way", "middle", "speed"),
    compare(
        both_ways, "Corridor, both ways", speeds, "validation/corridor-both-ways", "middle", "speed"
    ),
    single_file(file),
]
for axes in picture.axes:
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
picture.savefig(DOCS / "images" / "validation.svg", metadata={"Date": None})

page = DOCS / "validation.md"
head = "| comparison | mean error | worst error |\n|---|---|---|\n"
table = head + "".join(row + "\n" for row in rows)
text = re.sub(re.escape(head) + r"(\|.*\n)*", table, page.read_text(encoding="utf-8"))
page.write_text(text, encoding="utf-8")
print(table)
