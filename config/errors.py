"""The one kind of error that people are meant to read."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

_SQLITE_REMEDIES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; what was stored before is safe",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Free some space, or check the disk, and try again",
    sqlite3.SQLITE_READONLY: "it is read-only. Run modembot as the folder's owner, on a disk that can be written to",
    sqlite3.SQLITE_BUSY: "another process has kept it locked. Close that process and try again",
    sqlite3.SQLITE_CORRUPT: "it is damaged. Restore a backup into a new folder with `modembot restore`",
}


class UserError(Exception):
    """Names a cause and its remedy, and is shown without a traceback."""


@contextmanager
def sqlite_explained(database: object) -> Iterator[None]:
    """For the faults that an operator can mend. The others are bugs, and pass through."""
    try:
        yield
    except sqlite3.Error as error:
        if remedy := _SQLITE_REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise UserError(f"Can't use {database}: {remedy}.") from error
        raise


def _dotted(location: tuple[int | str, ...]) -> str:
    return ".".join(map(str, location))


def explain_invalid(error: ValidationError, name_of: Callable[[tuple[int | str, ...]], str] = _dotted) -> str:
    """Say what is wrong with each field. Leaves the values out, since one may be a secret."""
    faults = (f"{name_of(fault['loc'])}: {fault['msg'].removeprefix('Value error, ')}" for fault in error.errors())
    return "; ".join(dict.fromkeys(fault.removeprefix(": ") for fault in faults))
