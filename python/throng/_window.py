"""Opening the window, which is part of the `throng` program and not of this package."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from .errors import FileError


def show(name: str, write: Callable[[Path], None], folder: Path) -> None:
    """Has `write` make a file called `name`, and shows that until the window is closed.

    The program runs in `folder`, where a recording's scene looks for its FDS output.
    """
    wanted = os.environ.get("THRONG_PROGRAM") or "throng"
    program = shutil.which(wanted)
    if program is None:
        raise FileError(
            f"the window needs the program `{wanted}`, which was not found; "
            "install it on the PATH, or name it in THRONG_PROGRAM"
        )
    with tempfile.TemporaryDirectory(prefix="throng-") as scratch:
        path = Path(scratch, name)
        write(path)
        ended = subprocess.run(
            [os.path.abspath(program), path],
            cwd=folder if folder.is_dir() else None,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    if ended.returncode != 0:
        raise FileError(f"{program} ended with status {ended.returncode}:\n{ended.stderr.strip()}")
