"""Walking a CMTS's tables of modems. A modem's state is only ever what the CMTS said: no row means no reading."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from config.knowledge import MODEM, MODEM_IP
from tools.ingest.formats.snmp_objects import CMTS, NUMBERED_STATES, OBJECTS, WalkedObject
from tools.ingest.formats.states import state_named
from tools.polling.snmp_session import PollError, Session
from tools.store.readings import ONLINE

_FIRST = (MODEM, "state")  # so that a poll which breaks off has what matters most
_COLUMNS = sorted((known for known in OBJECTS if known.agent == CMTS), key=lambda known: known.column not in _FIRST)
# The tables of DOCSIS 3.0 and 3.1, and the older one for a CMTS that lacks them.
_GENERATIONS = [[known for known in _COLUMNS if known.name.startswith(prefix)] for prefix in ("docsIf3", "docsIfCmts")]
_NO_MODEMS = "It answers, but lists no modems. Check that it is a CMTS, and that its SNMP view has the DOCSIS MIBs."


@dataclass
class Walk:
    cells: dict[WalkedObject, dict[str, str]] = field(default_factory=dict)  # by index, as snmpwalk would print them
    trouble: str | None = None

    @property
    def macs(self) -> dict[str, str]:
        """By the CMTS's id for the modem."""
        return next((cells for known, cells in self.cells.items() if known.column == MODEM), {})

    @property
    def listed(self) -> int:
        """How many modems it gave an address or a state for."""
        states = (len(cells) for known, cells in self.cells.items() if known.column == "state")
        return max([len(self.macs), *states])

    def states(self) -> dict[str, str]:
        """Online or offline, by MAC address."""
        macs = self.macs
        return {
            macs[index]: state
            for known, cells in self.cells.items()
            if known.column == "state"
            for index, number in cells.items()
            if index in macs and (state := state_named(NUMBERED_STATES[known.name].get(number, "")))
        }

    def lines(self, states: dict[str, str]) -> Iterator[str]:
        """Of these modems. A CMTS keeps the last levels of one that is offline, which are no reading of now."""
        macs = self.macs
        for known, cells in self.cells.items():
            for index, value in cells.items():
                state = states.get(macs.get(index.partition(".")[0], ""))
                if state == ONLINE or (state and known.column in _FIRST):
                    yield f"{known.oid}.{index} = {value}"


def walk_cmts(session: Session) -> Walk:
    """If it breaks off, what came before is kept."""
    walk, started = Walk(), session.uptime()
    columns = _generation(session)
    try:
        for known in columns:
            cells = walk.cells[known] = {}
            for index, value in session.walk(known.oid):
                if text := _printed(known, value):
                    cells[index] = text
        ended = session.uptime()
    except PollError as error:
        walk.trouble = str(error)
        return walk
    if started is not None and ended is not None and ended < started:
        raise PollError("It restarted during the poll, and may have renumbered its modems. The next poll will tell.")
    # An agent's error can pass for the end of a column. A few modems come and go between two columns, too.
    if len(walk.states()) < 0.95 * max(1, walk.listed):
        walk.trouble = "It lists modems without their state or address. Check its load, and its SNMP view."
    return walk


def probe(session: Session) -> list[str]:
    """In a few requests: which of state and upstream levels the CMTS gives."""
    session.uptime()
    columns = _generation(session)
    return [
        name
        for name, column in (("state", "state"), ("upstream levels", "us_snr"))
        if any(_has_rows(session, known) for known in columns if known.column == column)
    ]


def _generation(session: Session) -> list[WalkedObject]:
    for columns in _GENERATIONS:
        if _has_rows(session, columns[0]):
            return columns
    raise PollError(_NO_MODEMS)


def _has_rows(session: Session, known: WalkedObject) -> bool:
    return next(session.walk(known.oid), None) is not None


def _printed(known: WalkedObject, value: object) -> str:
    """Empty if the value is not of the column's type."""
    if known.column == MODEM:
        return value.hex(":") if isinstance(value, bytes) and len(value) == 6 else ""
    if known.column == MODEM_IP:
        return ".".join(map(str, value)) if isinstance(value, bytes) else value if isinstance(value, str) else ""
    return str(value) if isinstance(value, int) else ""
