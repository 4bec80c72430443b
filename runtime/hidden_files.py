"""Files that have no name while they are being made, so that a process that is killed leaves no copy."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

BYTES_AT_ONCE = 2**20


@contextmanager
def hidden_database(folder: Path) -> Iterator[tuple[sqlite3.Connection, IO[bytes]]]:
    """An empty SQLite database, and its bytes. It cannot roll back, so a failure must discard it."""
    # SQLite can open a file only by name, so it has one for as long as it is empty.
    with NamedTemporaryFile(dir=folder, prefix=".markalign-", buffering=0, delete=False) as file:
        try:
            connection = sqlite3.connect(file.name)
        finally:
            Path(file.name).unlink()
        with closing(connection):
            for pragma in ("journal_mode=OFF", "synchronous=OFF", "foreign_keys=ON", "secure_delete=ON"):
                connection.execute(f"PRAGMA {pragma}")
            yield connection, file


def publish(hidden: IO[bytes], path: Path) -> None:
    """Move the bytes to `path`, which appears whole or not at all."""
    draft = f".{path.name}.new"
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        with suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=folder)
        descriptor, is_named = _open_draft(folder, draft)
        with os.fdopen(descriptor, "wb") as target:
            _move(hidden, target)
            os.fsync(descriptor)
            if not is_named:
                # A link cannot replace a file, so only then does the finished copy need a passing name.
                is_named = os.path.lexists(path)
                os.link(f"/proc/self/fd/{descriptor}", draft if is_named else path.name, dst_dir_fd=folder)
        if is_named:
            os.replace(draft, path.name, src_dir_fd=folder, dst_dir_fd=folder)
        os.fsync(folder)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=folder)
        os.close(folder)


def _open_draft(folder: int, name: str) -> tuple[int, bool]:
    """Its descriptor, and whether it has that name: a network share cannot do without one."""
    with suppress(AttributeError, OSError):
        return os.open(".", os.O_TMPFILE | os.O_WRONLY, 0o600, dir_fd=folder), False
    return os.open(name, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600, dir_fd=folder), True


def _move(source: IO[bytes], target: IO[bytes]) -> None:
    """From the end, so that the source can shrink and the disk needs room for only one."""
    for start in reversed(range(0, source.seek(0, os.SEEK_END), BYTES_AT_ONCE)):
        source.seek(start)
        target.seek(start)
        target.write(source.read())
        source.truncate(start)
    target.flush()
