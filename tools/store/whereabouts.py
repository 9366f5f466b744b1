"""SQL for the place that each line belongs to: the one it names, or else the one its modem was in at that moment."""

from collections.abc import Sequence

from config.knowledge import MODEM
from tools.store.bindings import Bindings, all_of
from tools.store.topology import Topology, went_back_and_forth

BEGINNING = "toDateTime64(0, 3, 'UTC')"

_MOST_MOVES_SPELLED_OUT = 20


class Whereabouts:
    def __init__(self, bindings: Bindings, topology: Topology, modems: Sequence[str] | None) -> None:
        """`modems`, if given, covers every line that has one."""
        self._bindings = bindings
        self._topology = topology
        self._modems = modems
        self._places: dict[str, str] = {}
        self.joins: list[str] = []
        self.restless: set[str] = set()  # modems that links alone can't place, so that their lines must be looked at

    def place(self, place_type: str) -> str:
        if place_type not in self._places:
            named = f"line.named{len(self._places)}"
            by_modem = self._spelled_out(place_type) or self._joined(place_type)
            self._places[place_type] = f"if({named} != '', {named}, {by_modem})"
        return self._places[place_type]

    def named_columns(self, *, looking: bool) -> str:
        """The places that a line names itself. Not looking spares the engine reading its entities."""
        return "".join(
            f", {self._named(place_type) if looking else repr('')} AS named{number}"
            for number, place_type in enumerate(self._places)
        )

    def _named(self, place_type: str) -> str:
        return f"entities[{self._bindings.bind(place_type)}][1]"

    def _spelled_out(self, place_type: str) -> str | None:
        """For a few modems, planning a join would take the engine far longer than reading their lines."""
        stays = self._topology.stays_of_few(self._modems, place_type) if self._modems else None
        if not stays or any(map(went_back_and_forth, stays.values())):
            return None
        moves = [(modem, stay) for modem, its_stays in stays.items() for stay in reversed(its_stays[1:])]
        if len(moves) > _MOST_MOVES_SPELLED_OUT or self._lacks_some(place_type, len(stays)):
            return None
        bind = self._bindings.bind
        place = f"transform(line.modem, {bind(stays)}, {bind(first.place for first, *_ in stays.values())}, '')"
        cases = [
            f"line.modem = {bind(modem)} AND line.ts >= {self._bindings.time(stay.first)}, {bind(stay.place)}"
            for modem, stay in moves
        ]
        return f"multiIf({', '.join(cases)}, {place})" if cases else place

    def _lacks_some(self, place_type: str, placed: int) -> bool:
        return placed < len(set(self._modems or ())) and bool(self._topology.stepping_stones(place_type))

    def _joined(self, place_type: str) -> str:
        stay = f"stay{len(self.joins)}"
        self.joins.append(
            f"ASOF LEFT JOIN ({self._stays(place_type)}) AS {stay} "
            f"ON line.modem = {stay}.modem AND line.ts >= {stay}.since"
        )
        return f"{stay}.place"

    def _stays(self, place_type: str) -> str:
        """Where each modem was, and since when. Only a modem that went back and forth needs its lines read."""
        bind, movers = self._bindings.bind, self._topology.stays_of_movers(place_type)
        links = self._bindings.links(MODEM, place_type)
        if self._modems is not None:
            links += f" AND child IN {bind(self._modems)}"
            movers = {modem: movers[modem] for modem in self._modems if modem in movers}
        parts = [f"SELECT child AS modem, parent AS place, {BEGINNING} AS since FROM {links}"]
        if movers:
            moved = f"{links} AND child IN {bind(movers)}"
            parts = [
                f"{parts[0]} AND child NOT IN {bind(movers)}",
                f"SELECT child, argMin(parent, (first_seen, parent)), {BEGINNING} FROM {moved} GROUP BY child",
                f"""SELECT child, max(parent), seen
                    FROM (SELECT child, parent, arrayJoin([first_seen, last_seen]) AS seen FROM {moved})
                    WHERE seen > {BEGINNING} GROUP BY child, seen""",
            ]
        if restless := [modem for modem, stays in movers.items() if went_back_and_forth(stays)]:
            self.restless.update(restless)
            named = self._named(place_type)
            parts.append(
                f"""SELECT cm_mac, max({named}), ts FROM events WHERE {self._bindings.in_dataset} AND dated
                    AND {named} != '' AND cm_mac IN {bind(restless)} GROUP BY cm_mac, ts"""
            )
        placed = [f"(SELECT child FROM {links})"]
        for via in self._topology.stepping_stones(place_type):
            onward = f"""SELECT child, argMax(parent, (last_seen, parent)) AS up
                         FROM {self._bindings.links(via, place_type)} GROUP BY child"""
            parts.append(
                f"""SELECT lower.modem AS modem, onward.up, lower.since FROM ({self._stays(via)}) AS lower
                    JOIN ({onward}) AS onward ON lower.place = onward.child
                    WHERE {all_of(f"lower.modem NOT IN {modems}" for modems in placed)}"""
            )
            placed.append(f"(SELECT modem FROM ({parts[-1]}))")
        return " UNION ALL ".join(parts)
