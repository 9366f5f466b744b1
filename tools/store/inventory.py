"""Inventories: names and links that no line vouches for. They place a modem only where the logs don't."""

from typing import NamedTuple

from config.knowledge import MODEM
from tools.store.engine import Engine

INVENTORY = ""  # their catalogue, which reindexing keeps

_LISTED = "dataset = {dataset:String} AND catalogue = {own:String}"
_LOGGED = "dataset = {dataset:String} AND catalogue != {own:String}"
_OF_MODEMS = "child_type = {modem:String}"
_OVERRULED = f"""{_LISTED} AND {_OF_MODEMS}
    AND (parent_type, child) IN (SELECT parent_type, child FROM links WHERE {_LOGGED} AND {_OF_MODEMS})"""


class Disagreement(NamedTuple):
    modems: int  # that the logs place elsewhere
    other_names: list[str]  # for places that the logs call something else, as a CMTS's host name is for its MAC


def copy_inventory(engine: Engine, dataset: str, into: str) -> None:
    for table in ("names", "links"):
        sql = f"""INSERT INTO {table} SELECT * REPLACE ({{into:String}} AS dataset)
                  FROM (SELECT * FROM {table} WHERE {_LISTED})"""
        engine.command(sql, {"dataset": dataset, "into": into, "own": INVENTORY})


def defer_to_the_logs(engine: Engine, dataset: str) -> Disagreement:
    """A place's other name is forgotten too: no line would belong to it, so it would always seem healthy."""
    values: dict[str, object] = {"dataset": dataset, "own": INVENTORY, "modem": MODEM}
    if not engine.read(f"SELECT 1 FROM links WHERE {_LISTED} LIMIT 1", values):
        return Disagreement(0, [])
    differing = f"{_OVERRULED} AND (child, parent) NOT IN (SELECT child, parent FROM links WHERE {_LOGGED})"
    sql = f"""SELECT uniqExact(child), groupUniqArrayIf(parent, parent NOT IN (SELECT name FROM names WHERE {_LOGGED}))
              FROM links WHERE {differing}"""
    modems, names = engine.read(sql, values)[0]
    for start in range(0, len(names), 2000):
        named = values | {"names": names[start : start + 2000]}
        engine.alter("names", f"DELETE WHERE {_LISTED} AND name IN {{names:Array(String)}}", named)
        engine.alter("links", f"DELETE WHERE {_LISTED} AND hasAny([child, parent], {{names:Array(String)}})", named)
    if engine.read(f"SELECT 1 FROM links WHERE {_OVERRULED} LIMIT 1", values):
        engine.alter("links", f"DELETE WHERE {_OVERRULED}", values)
    return Disagreement(modems, sorted(names))
