"""From a format reader's records to rows: classified, with their entities, in batches."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from config.errors import UserError
from config.knowledge import Knowledge
from tools.ingest.classifier import Classifier
from tools.ingest.entities import EntityFinder
from tools.ingest.occurrences import fingerprint
from tools.ingest.record import Record
from tools.store.rows import ROW_SCHEMA, Row, as_table, milliseconds

BATCH_ROWS = 10_000  # as Python objects, which are large
_BATCH_CHARACTERS = 8_000_000
_LONGEST_MESSAGE = 500


class RowMaker:
    def __init__(self, knowledge: Knowledge) -> None:
        self._classifier = Classifier(knowledge)
        self._entities = EntityFinder(knowledge)

    def row(self, record: Record) -> Row:
        kind, usual_severity = self._classifier.classify(record.message, record.event_id)
        return Row(
            position=record.position,
            fingerprint=fingerprint(record.context, record.raw),
            ts=milliseconds(record.time),
            parsed=record.parsed,
            repeats=record.repeats,
            severity=usual_severity if record.severity == "unknown" else record.severity,
            event_id=record.event_id,
            kind=kind,
            entities=self._entities.find(record.fields, record.raw),
            fields=record.fields,
            message=record.message[:_LONGEST_MESSAGE],
            raw=record.raw,
        )

    def batches(self, records: Iterable[Record]) -> Iterator[pa.Table]:
        batch: list[Row] = []
        characters = 0
        try:
            for record in records:
                batch.append(self.row(record))
                characters += len(record.raw)
                if len(batch) >= BATCH_ROWS or characters >= _BATCH_CHARACTERS:
                    yield as_table(batch)
                    batch, characters = [], 0
        except UserError:  # the rows before a fault are good
            if batch:
                yield as_table(batch)
            raise
        if batch:
            yield as_table(batch)

    def reclassified(self, rows: pa.Table) -> pa.Table:
        kinds, entities = [], []
        for piece in rows.select(["message", "event_id", "fields", "raw"]).to_batches(BATCH_ROWS):
            messages, event_ids, fields, raws = piece.to_pydict().values()
            kinds += [kind for kind, _ in map(self._classifier.classify, messages, event_ids)]
            found = list(map(self._entities.find, map(dict, fields), raws))
            entities.append(pa.array(found, ROW_SCHEMA.field("entities").type))
        columns = dict(zip(rows.column_names, rows.columns, strict=True))
        return pa.table(columns | {"kind": kinds, "entities": pa.chunked_array(entities)}, rows.schema)
