"""What is known now, whether or not anything was logged: the names of entities, and the labels of modems."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from config.knowledge import MODEM
from tools.query.keys import LABEL
from tools.query.model import Is
from tools.store.bindings import Bindings
from tools.store.column_sql import labels_in_one_spelling
from tools.store.frames import as_frame
from tools.store.labels import current_labels
from tools.store.value_sql import Equality, ValueSql, ValueTest

if TYPE_CHECKING:
    from tools.store.dataset import Dataset

_FEW = 5000  # modems, whose labels are asked for by name


def every_name(data: "Dataset", entity_type: str) -> pd.DataFrame:
    """In no order, and with no Python object for each: a fleet may have millions of modems."""
    sql = "SELECT name FROM names WHERE dataset = {dataset:String} AND entity_type = {type:String} GROUP BY name"
    return as_frame(data.read_arrow(sql, {"dataset": data.name, "type": entity_type}), {entity_type: pa.string()})


def names_passing(data: "Dataset", test: ValueTest) -> set[str]:
    """The entities whose own name passes it."""
    bindings = Bindings(data.name)
    sql = f"""SELECT DISTINCT name FROM names WHERE {bindings.in_dataset} AND entity_type = {bindings.bind(test.column)}
              AND {ValueSql(bindings).test(test, "name", Equality.EXACT)}"""
    return set(data.read_column(sql, bindings.values))


def modems_labelled(data: "Dataset", test: ValueTest) -> set[str]:
    bindings = Bindings(data.name)
    passes = ValueSql(bindings).test(test, "value", Equality.CASE_BLIND)
    sql = f"""SELECT modem FROM {current_labels(bindings, test.column.removeprefix(LABEL))}
              WHERE {"NOT " * (isinstance(test, Is) and test.excluded)}({passes})"""
    return set(data.read_column(sql, bindings.values))


def label_frame(data: "Dataset", column: str, modems: Collection[str]) -> pd.DataFrame:
    """The modem and its value, for at least those of these modems that have one."""
    bindings = Bindings(data.name)
    sql = f"SELECT modem, spelled FROM {labels_in_one_spelling(bindings, column.removeprefix(LABEL))}"
    sql += f" WHERE modem IN {bindings.bind(modems)}" if len(modems) <= _FEW else ""
    return as_frame(data.read_arrow(sql, bindings.values), dict.fromkeys((MODEM, column), pa.string()))
