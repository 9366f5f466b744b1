"""The one kind of error that people are meant to read."""

from pydantic import ValidationError


class UserError(Exception):
    """Names a cause and its remedy, and is shown without a traceback."""


def explain_invalid(error: ValidationError) -> str:
    """Say what is wrong with each field. Leaves the values out, since one may be a secret."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
        for fault in error.errors()
    )
