"""Labels: what an inventory says of a modem, or the modem of itself. The inventory wins, and then the later value."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from config.knowledge import Knowledge
from tools.query.catalogue import plain_name
from tools.query.keys import LABEL, NOT_THE_STREET, STREET_OF
from tools.store.bindings import Bindings
from tools.store.engine import Engine
from tools.store.fields import Fields
from tools.store.mutations import delete
from tools.store.rows import TIME
from tools.store.summaries import Summary, constant

if TYPE_CHECKING:
    from tools.store.dataset import Dataset

MOST_MATCHES = 5000  # values for one phrase

COLUMNS = "dataset, name, label, modem, from_inventory, value, words, compact, seen"
LISTED = pa.schema({"label": pa.string(), "modem": pa.string(), "value": pa.string(), "seen": TIME})

_POSTAL = """street:st avenue:ave av:ave road:rd drive:dr lane:ln court:ct boulevard:blvd place:pl terrace:ter
    circle:cir highway:hwy parkway:pkwy square:sq trail:trl crescent:cres apartment:apt suite:ste building:bldg
    floor:fl mount:mt saint:st north:n south:s east:e west:w northeast:ne northwest:nw southeast:se southwest:sw"""
_SHORT = dict(pair.split(":") for pair in _POSTAL.split())
_WORD, _WORD_IN_SQL = re.compile(r"[^\W_]+"), r"[\pL\pN]+"
_SEPARATORS = re.compile(r"[\s#()+\u2010-\u2015-]")
_ACCOUNT = re.compile(r"[a-z]{0,4}[0-9]{4,}[a-z]?")


def current_labels(bindings: Bindings, label: str) -> str:
    """A subquery of `modem` and `value`, with a row for each modem that has this label."""
    if label.startswith(STREET_OF):
        addresses = current_labels(bindings, label.removeprefix(STREET_OF))
        street = f"trimBoth(replaceRegexpAll(address.value, {bindings.bind(NOT_THE_STREET)}, ''))"
        return f"(SELECT modem, {street} AS value FROM {addresses} AS address)"
    return f"""(SELECT modem, if(listed != '', listed, reported) AS value FROM (
        SELECT modem, argMaxIf(value, recency, from_inventory) AS listed,
               argMaxIf(value, recency, NOT from_inventory) AS reported
        FROM labels WHERE {bindings.in_dataset} AND name = {bindings.bind(plain_name(label))} GROUP BY modem
    ) WHERE listed != '' OR reported != '')"""


def find_label_values(data: "Dataset", phrases: Collection[str]) -> dict[str, dict[str, list[str]]]:
    """For each phrase that is found, and each label's key: the values that are the phrase, or else that contain it."""
    asked = [phrase for phrase in dict.fromkeys(phrases) if _WORD.search(phrase)]
    if not asked:
        return {}
    bindings = Bindings(data.name)
    words, numbers = bindings.bind(map(_words, asked)), bindings.bind(_compact(phrase) or "none" for phrase in asked)
    sql = f"""SELECT n, words = {words}[n] OR compact = {numbers}[n] AS is_equal, label, value
        FROM (SELECT DISTINCT label, value, words, compact FROM labels
              PREWHERE multiSearchAny(words, {words}) OR has({numbers}, compact) WHERE {bindings.in_dataset})
        ARRAY JOIN arrayFilter((n, phrase, number) -> position(words, phrase) > 0 OR compact = number,
                               arrayEnumerate({words}), {words}, {numbers}) AS n
        ORDER BY n, is_equal DESC, label, value LIMIT {MOST_MATCHES} BY n"""
    found: dict[str, dict[str, list[str]]] = {}
    equalled = set()
    for n, is_equal, label, value in data.read(sql, bindings.values):
        if is_equal:
            equalled.add(n)
        if is_equal or n not in equalled:
            found.setdefault(asked[n - 1], {}).setdefault(LABEL + label, []).append(value)
    return found


def from_inventory(engine: Engine, knowledge: Knowledge, dataset: str, listed: pa.Table) -> pa.Table:
    """The rows to store. A label keeps the spelling that it had first."""
    bindings = Bindings(dataset)
    sql = f"SELECT DISTINCT name, label FROM labels WHERE {bindings.in_dataset}"
    spellings = _self_labels(knowledge) | {name: label for name, label in engine.read(sql, bindings.values)}
    headings = listed["label"].combine_chunks().dictionary_encode()
    written = headings.dictionary.to_pylist()
    names = pa.array(map(plain_name, written), pa.string())
    labels = pa.array([spellings.setdefault(plain_name(label), label) for label in written], pa.string())
    columns = {"name": names.take(headings.indices), "label": labels.take(headings.indices)}
    columns |= {"modem": listed["modem"], "seen": listed["seen"], "from_inventory": np.ones(len(listed), bool)}
    return _with_values(dataset, columns, listed["value"].combine_chunks())


def listed_in(engine: Engine, dataset: str) -> Iterator[tuple[str, int, pa.Table]]:
    """Each source and edition with what it says, a label at a time."""
    rows = "FROM listed_labels FINAL WHERE dataset = {dataset:String}"
    sql = f"""SELECT {", ".join(LISTED.names)} {rows}
              AND source = {{source:String}} AND edition = {{edition:UInt64}} AND name = {{name:String}}"""
    for source, edition, name in engine.read(f"SELECT DISTINCT source, edition, name {rows}", {"dataset": dataset}):
        values = {"dataset": dataset, "source": source, "edition": edition, "name": name}
        yield source, edition, engine.read_arrow(sql, values).cast(LISTED)


def reread_listed(engine: Engine, dataset: str) -> None:
    """Replaces the inventories' labels with what the sources that remain say."""
    own, values = "dataset = {dataset:String}", {"dataset": dataset}
    delete(engine, "labels", f"{own} AND from_inventory", values)
    engine.command(f"INSERT INTO labels ({COLUMNS}) SELECT {COLUMNS} FROM listed_labels WHERE {own}", values)


def self_labels_among(keys: Iterable[str], knowledge: Knowledge) -> dict[str, str]:
    """The label for each field that is one."""
    labels = _self_labels(knowledge)
    return {key: labels[name] for key in keys if (name := plain_name(key)) in labels}


def self_reported(
    dataset: str, fields: Fields, tags: dict[str, str], summary: Summary, times: np.ndarray
) -> dict[str, pa.Table]:
    """For each label, the rows to store: what each modem said last in this batch."""
    keys_of = defaultdict(list)
    for key, label in tags.items():
        keys_of[label].append(key)
    modems, modem_of_row = summary.modem_codes()
    is_usable = (modem_of_row < len(modems)) & ~summary.is_set_apart
    reported = {}
    for label, keys in keys_of.items():
        rows, values = fields.of(keys)
        said = np.flatnonzero(is_usable[rows] & (pc.binary_length(values).to_numpy() > 0))
        said = said[np.argsort(times[rows[said]], kind="stable")]
        last = np.full(len(modems), -1)
        last[modem_of_row[rows[said]]] = said
        if len(last := last[last >= 0]):
            columns = {"name": constant(plain_name(label), len(last)), "label": constant(label, len(last))}
            columns |= {"modem": modems.take(modem_of_row[rows[last]]), "seen": pa.array(times[rows[last]], TIME)}
            reported[label] = _with_values(dataset, columns, values.take(last))
    return reported


def reread_self_reported(engine: Engine, knowledge: Knowledge, dataset: str) -> None:
    """Replaces them with what the stored lines say."""
    bindings, labels = Bindings(dataset), _self_labels(knowledge)
    bind = bindings.bind
    reported = f"{bindings.in_dataset} AND NOT from_inventory"
    delete(engine, "labels", reported, bindings.values)
    short = f"word -> transform(word, {bind(_SHORT.keys())}, {bind(_SHORT.values())}, word)"
    words = f"arrayStringConcat(arrayMap({short}, extractAll(lowerUTF8(said), {bind(_WORD_IN_SQL)})), ' ')"
    sql = f"""INSERT INTO labels (dataset, name, label, modem, value, words, seen)
        SELECT {bind(dataset)}, name, {bind(labels.values())}[indexOf({bind(labels.keys())}, name)], cm_mac, said,
               concat(' ', {words}, ' '), seen
        FROM (SELECT {_plain_name_of(bindings, "tag")} AS name, cm_mac, argMax(text, ts) AS said, max(ts) AS seen
              FROM events ARRAY JOIN mapKeys(fields) AS tag, mapValues(fields) AS text
              WHERE {bindings.in_dataset} AND cm_mac != '' AND text != '' AND set_apart = 0
              AND {is_self_label(bindings, "tag", knowledge)} GROUP BY name, cm_mac)"""
    engine.command(sql, bindings.values)


def is_self_label(bindings: Bindings, key: str, knowledge: Knowledge) -> str:
    """A test of the SQL expression `key`."""
    return f"({_plain_name_of(bindings, key)} IN {bindings.bind(_self_labels(knowledge).keys())})"


def _plain_name_of(bindings: Bindings, key: str) -> str:
    punctuation = bindings.bind(r"[^\pL\pN]")
    return f"replaceRegexpAll(lowerUTF8({key}), {punctuation}, '')"


def _self_labels(knowledge: Knowledge) -> dict[str, str]:
    return {plain_name(label): label for label in knowledge.self_labels}


def _with_values(dataset: str, columns: dict[str, object], values: pa.Array) -> pa.Table:
    encoded = values.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    searched = {
        column: pa.array(map(form, distinct), pa.string()).take(encoded.indices)
        for column, form in (("words", _words), ("compact", _compact))
    }
    return pa.table({"dataset": constant(dataset, len(values)), **columns, "value": values, **searched})


def _words(text: str) -> str:
    """With a space at each end, so that only whole words match."""
    return f" {' '.join(_SHORT.get(word, word) for word in _WORD.findall(text.lower()))} "


def _compact(text: str) -> str:
    """An account or a phone number without its dashes and spaces. Anything else is ''."""
    joined = _SEPARATORS.sub("", text.lower())
    return joined if _ACCOUNT.fullmatch(joined) else ""
