"""Binding a long list. The engine takes seconds to analyse one as an array, and a server limits each value's size."""

import json
import re
from collections.abc import Mapping
from typing import Any

_LONG = 300
_PIECE = 50_000
_MEMBERSHIP = re.compile(r"\bIN \{(\w+):(Array\(\w+\))\}")


def with_long_lists_packed(sql: str, values: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Each long list after `IN` is sent as pieces of JSON, which are still bound values."""
    packed = dict(values)

    def unpacking(membership: re.Match[str]) -> str:
        name, array_type = membership.groups()
        if len(values[name]) < _LONG:
            return membership[0]
        text = json.dumps(list(values[name]), separators=(",", ":"))
        pieces = {f"{name}_{start}": text[start : start + _PIECE] for start in range(0, len(text), _PIECE)}
        packed.update(pieces)
        joined = ", ".join(f"{{{piece}:String}}" for piece in pieces)
        return f"IN (SELECT arrayJoin(JSONExtract(materialize(concat({joined}, '')), '{array_type}')))"

    sql = _MEMBERSHIP.sub(unpacking, sql)
    return sql, {name: value for name, value in packed.items() if f"{{{name}:" in sql}
