"""The quick ways into and out of a frame of text, which pandas keeps in Arrow."""

from collections.abc import Iterable, Mapping

import pandas as pd
import pyarrow as pa


def as_frame(table: pa.Table, types: Mapping[str, pa.DataType]) -> pd.DataFrame:
    """With these names and types. An empty result comes with no columns at all."""
    schema = pa.schema(types)
    typed = table.rename_columns(schema.names).cast(schema) if table.num_rows else schema.empty_table()
    return pd.DataFrame({name: _array(typed[name]) for name in types}, copy=False)


def text_frame(columns: Mapping[str, Iterable[str]]) -> pd.DataFrame:
    arrays = {name: pa.array(list(values), pa.string()) for name, values in columns.items()}
    return pd.DataFrame({name: _array(array) for name, array in arrays.items()}, copy=False)


def texts(column: "pd.Series[str]") -> list[str]:
    return list(pa.array(column).to_numpy(zero_copy_only=False))


def _array(column: pa.Array) -> object:
    return pd.array(column, dtype="str") if column.type == pa.string() else column.to_numpy()
