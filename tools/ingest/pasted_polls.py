"""Telling a pasted poll from a question."""

import re

from tools.identifiers import canonical
from tools.ingest.formats.cmts_commands import is_command_output
from tools.ingest.formats.measures import measure_headed
from tools.ingest.formats.snmp_levels import has_walked_levels
from tools.ingest.formats.states import state_named
from tools.ingest.formats.status_page import StatusPage, may_have_levels

_CELL_BREAK = re.compile(r"[,;|\t]|\s{2,}")


def looks_like_poll(text: str) -> bool:
    """Whether it has a CMTS's command output, a walk, a status page's levels, or a headed table of modems' states."""
    lines = [line for line in text.replace("```", "\n").splitlines() if line.strip()]
    if len(lines) == 1 and text.rstrip().endswith("?"):
        return False
    if is_command_output(lines) or has_walked_levels(lines) or _is_a_table_of_modems(lines):
        return True
    return may_have_levels(text) and bool(StatusPage("\n".join(lines)).channels)


def _is_a_table_of_modems(lines: list[str]) -> bool:
    rows = [[cell.strip('" ') for cell in _CELL_BREAK.split(line.strip())] for line in lines]
    first = next((at for at, cells in enumerate(rows) if any(canonical("mac", cell) for cell in cells)), 0)
    header, row = rows[first - 1 : first + 1] if first else ([], [])
    return len(header) == len(row) > 1 and (any(map(measure_headed, header)) or any(map(state_named, row)))
