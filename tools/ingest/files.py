"""Finding log files, and opening them as text however they were saved."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from config.errors import UserError

MAX_LINE_LENGTH = 1_000_000
_HEAD_BYTES = 8192
_GZIP = b"\x1f\x8b"
_NOT_LOGS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}
_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 27), *range(28, 32)])


@dataclass(frozen=True)
class LogFile:
    path: Path
    size: int
    modified: datetime
    _text: IO[str]
    _stored: IO[bytes]

    @property
    def bytes_read(self) -> int:
        return self._stored.tell()

    def lines(self) -> Iterator[str]:
        number = 0
        while line := self._next_line():
            number += 1
            if len(line) > MAX_LINE_LENGTH:
                raise UserError(
                    f"Line {number} of {self.path} is over {MAX_LINE_LENGTH:,} characters long. "
                    "Remove it, or export the log with one event on each line."
                )
            yield line.replace("\0", "").removeprefix("\ufeff")  # a crash leaves NULs; `cat` leaves byte-order marks

    def _next_line(self) -> str:
        try:
            return self._text.readline(MAX_LINE_LENGTH + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise _damaged(self.path) from None


def _damaged(path: Path) -> UserError:
    return UserError(f"{path} is a damaged or cut-off gzip file. Fetch it again and ingest the new copy.")


def files_under(paths: Iterable[Path], skip: Path) -> Iterator[Path]:
    """Folders are searched all the way down, past hidden files and the folder `skip`."""
    for path in paths:
        found = [
            file
            for file in (sorted(path.rglob("*")) if path.is_dir() else ())
            if file.is_file()
            and not file.resolve().is_relative_to(skip)
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        yield from found or [path]


@contextmanager
def open_log(path: Path) -> Iterator[LogFile]:
    if path.is_dir():
        raise UserError(f"The folder {path} has no files in it. Check the path.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is a pipe or a device. Save its output to a file and ingest that.")
    try:
        with path.open("rb") as stored:
            content = gzip.GzipFile(fileobj=stored) if stored.peek(2).startswith(_GZIP) else stored
            encoding = _encoding(path, content.read(_HEAD_BYTES))
            content.seek(0)
            status = path.stat()
            with io.TextIOWrapper(content, encoding, errors="replace") as text:
                yield LogFile(path, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC), text, stored)
    except FileNotFoundError:
        raise UserError(f"{path} does not exist. Check the path.") from None
    except PermissionError:
        raise UserError(f"This user may not read {path}. Change the file's permissions.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise _damaged(path) from None


def _encoding(path: Path, head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding, zeros, letters in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if zeros.count(0) > 0.9 * len(zeros) and 0 not in letters:
            return encoding
    what = next((what for magic, what in _NOT_LOGS.items() if head.startswith(magic)), None)
    if head[257:262] == b"ustar":
        what = "a tar archive"
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    if what or controls > 0.03 * len(head) or head.count(0) > 0.3 * len(head):
        raise UserError(f"{path} is {what or 'a binary file'}, not a text log. Give the log as text, CSV or gzip.")
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"
