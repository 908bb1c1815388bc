"""Writing a recording whole or not at all."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import _native
from .errors import FileError


def save(path: Path, record: Callable[[Path], None]) -> None:
    """Has `record` write in a folder of its own, which Ctrl-C or a failure takes away."""
    _native.check_writable(path)
    # Through a link, and not over it.
    destination = path.resolve()
    try:
        with tempfile.TemporaryDirectory(
            prefix=".throng-", dir=destination.parent, ignore_cleanup_errors=True
        ) as folder:
            draft = Path(folder, path.name)
            record(draft)
            if destination.exists():
                shutil.copymode(destination, draft)
            # SQLite would replay an earlier file's log into the new one.
            for ending in "-wal", "-shm", "-journal":
                Path(f"{destination}{ending}").unlink(missing_ok=True)
            draft.replace(destination)
    except FileError:
        raise
    except OSError as cause:
        raise FileError(f"cannot write {path}: {cause}") from cause
