"""Zip files, checked against the limits before anything is unpacked."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from exchange.errors import UnreadableFile
from exchange.limits import MAX_ARCHIVE_FILES, MAX_UNPACKED_BYTES, within

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def open_archive(data: bytes) -> Iterator[zipfile.ZipFile]:
    # Counted in the raw bytes, because listing a million entries is itself the cost to avoid.
    within(data.count(b"PK\x01\x02"), MAX_ARCHIVE_FILES, "files in an archive")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            within(sum(entry.file_size for entry in archive.infolist()), MAX_UNPACKED_BYTES, "when unpacked")
            yield archive
    except UnreadableFile:
        raise
    except _DAMAGE:
        raise UnreadableFile("it is damaged, incomplete or locked by a password. Download it again") from None


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never more than the entry claims to hold: reading without a size would inflate all that it hides."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("it is packed in an unusual way. Zip it again with the standard method")
    with archive.open(entry) as member:
        return member.read(entry.file_size)


def is_workbook(data: bytes) -> bool:
    if not is_archive(data):
        return data.startswith(b"\xd0\xcf\x11\xe0")  # Excel before 2007, or a workbook with a password.
    with open_archive(data) as archive:
        return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())
