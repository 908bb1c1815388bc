"""A type checker takes what the package takes, and still finds mistakes in literals."""

import re
import subprocess
import sys
from pathlib import Path

USES = """
from pathlib import Path
import numpy as np, pandas as pd, shapely, throng
box = shapely.box(0, 0, 9, 9)
scene = throng.Scene(floors=[{"walkable": Path("a.wkt")}], groups=pd.DataFrame(), time_limit=None)
groups: list[throng.fields.Group] = [{"name": "g", "place": throng.Scatter(np.int64(3), box)}]
throng.Scene(groups=groups, doors=[{"name": "d", "from_": (1, np.float32(1)), "to": (2, 2)}])
throng.At(pd.DataFrame())
scene.replace(seed=np.int64(1))
throng.study({0.8: scene}, seeds=np.arange(3))
run = throng.Simulation(scene)
run.run_until(np.float32(3))
run.step(np.int64(2))
run.send([1, 2], [shapely.Point(1, 1), shapely.Point(2, 2)])
run.send({1, 2}, throng.Exit("east"))
run.steer(1, pd.DataFrame())
run.intervene("SoundAlarm")
throng.Scene(groups=[{"name": "g", "sped": 3}])  # wrong
throng.Scene(groups=[{"name": "g", "speed": 1.2}])  # wrong
throng.Scene(doors=[{"name": "d", "state": "Closd"}])  # wrong
throng.Scene(exit=[])  # wrong
throng.Scatter(1.5, box)  # wrong
run.intervene("Lock")  # wrong
"""


def test_mypy_refuses_the_wrong_lines_alone(root):
    page = (root / "docs/python.md").read_text(encoding="utf-8")
    for rank, code in enumerate([USES, *re.findall(r"```python\n(.*?)```", page, re.DOTALL)]):
        Path(f"use{rank}.py").write_text(code, encoding="utf-8")
    Path("mypy.ini").write_text("[mypy]\n[mypy-pedpy]\nignore_missing_imports = True")
    ended = subprocess.run([sys.executable, "-m", "mypy", "."], capture_output=True, text=True)
    refused = set(re.findall(r"^(\S+): error", ended.stdout, re.MULTILINE))
    lines = enumerate(USES.splitlines(), 1)
    assert refused == {f"use0.py:{n}" for n, line in lines if "# wrong" in line}, ended.stdout
