"""Quick look-ups of where modems are now, by direct links alone."""

from collections.abc import Collection

from config.knowledge import MODEM
from tools.store.dataset import Dataset

_LINKS = "links WHERE dataset = {dataset:String} AND child_type = {modem:String}"


def latest_places(data: Dataset, modems: Collection[str], place_types: Collection[str]) -> list[tuple[str, str, str]]:
    """Modem, type of place, and place."""
    sql = f"""SELECT child, parent_type, argMax(parent, (last_seen, parent)) FROM {_LINKS}
              AND parent_type IN {{types:Array(String)}} AND child IN {{modems:Array(String)}} GROUP BY 1, 2"""
    values = {"dataset": data.name, "modem": MODEM, "types": list(place_types), "modems": list(modems)}
    return [(modem, place_type, place) for modem, place_type, place in data.read(sql, values)]


def share_of_modems(data: Dataset, place_type: str, places: Collection[str]) -> float:
    """Roughly: a modem that has moved counts in both places."""
    sql = f"""SELECT countIf(parent IN {{places:Array(String)}}), count() FROM {_LINKS}
              AND parent_type = {{type:String}}"""
    values = {"dataset": data.name, "modem": MODEM, "type": place_type, "places": list(places)}
    there, everywhere = data.read(sql, values)[0]
    return float(there / max(everywhere, 1))
