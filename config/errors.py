"""The one kind of error that people are meant to read."""

from collections.abc import Callable

from pydantic import ValidationError


class UserError(Exception):
    """Names a cause and its remedy, and is shown without a traceback."""


def _dotted(location: tuple[int | str, ...]) -> str:
    return ".".join(map(str, location))


def explain_invalid(error: ValidationError, name_of: Callable[[tuple[int | str, ...]], str] = _dotted) -> str:
    """Say what is wrong with each field. Leaves the values out, since one may be a secret."""
    faults = (f"{name_of(fault['loc'])}: {fault['msg'].removeprefix('Value error, ')}" for fault in error.errors())
    return "; ".join(dict.fromkeys(fault.removeprefix(": ") for fault in faults))
