"""Writing a recording whole or not at all, with the orders that the run was given."""

from __future__ import annotations

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeAlias

from . import _native
from .errors import FileError

#: The time and the description of each.
Orders: TypeAlias = Sequence[tuple[float, str]]


def _add(recording: Path, orders: Orders) -> None:
    """An order has no RON, so a report lists it and the window does not try to repeat it."""
    with closing(sqlite3.connect(recording)) as connection, connection:
        rows = connection.execute("SELECT * FROM throng_interventions ORDER BY rowid").fetchall()
        rows += [(time, None, "", description) for time, description in orders]
        rows.sort(key=lambda row: row[0])
        connection.execute("DELETE FROM throng_interventions")
        connection.executemany("INSERT INTO throng_interventions VALUES (?, ?, ?, ?)", rows)


def save(path: Path, record: Callable[[Path], Orders]) -> None:
    """Has `record` write in a folder of its own, which Ctrl-C or a failure takes away."""
    _native.check_writable(path)
    # Through a link, and not over it.
    destination = path.resolve()
    try:
        with tempfile.TemporaryDirectory(
            prefix=".throng-", dir=destination.parent, ignore_cleanup_errors=True
        ) as folder:
            draft = Path(folder, path.name)
            if orders := record(draft):
                _add(draft, orders)
            if destination.exists():
                shutil.copymode(destination, draft)
            # SQLite would replay an earlier file's log into the new one.
            for ending in "-wal", "-shm", "-journal":
                Path(f"{destination}{ending}").unlink(missing_ok=True)
            draft.replace(destination)
    except FileError:
        raise
    except (OSError, sqlite3.Error) as cause:
        raise FileError(f"cannot write {path}: {cause}") from cause
