"""Parquet files, and the Arrow record batches that Parquet and `datasets` both produce."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, chain
from pathlib import Path
from typing import Any

from ...errors import InputError
from .. import limits
from ..cell_values import Rows, convert_to_scalar
from ..records import Record, Source

READ_BATCH_ROWS = 1024
ROW_GROUP_ROWS = 10_000
FEATURES_KEY = b"huggingface"
RENAMED_COLUMN_PREFIX = "input_"  # commands put it before a source column whose name they need


def read_parquet(source: Source) -> Iterator[Record]:
    """Stream the rows of a Parquet file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(source.path, pre_buffer=False, buffer_size=2**20) as file:
            row_groups = map(file.metadata.row_group, range(file.num_row_groups))
            total_bytes = sum(row_group.total_byte_size for row_group in row_groups)
            limits.check_decompressed_size(source.name, total_bytes, source.path.stat().st_size)
            yield from parse_batches(source, file.schema_arrow, file.iter_batches(READ_BATCH_ROWS))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file: {error}") from error


def parse_batches(source: Source, schema: Any, batches: Iterable[Any]) -> Iterator[Record]:
    """Yield the rows of Arrow record batches, and store the schema and `ClassLabel` names in `source.metadata`."""
    if len(schema) > limits.MAX_COLUMNS:
        raise limits.build_limit_error(source.name, limits.MAX_COLUMNS, "columns")
    source.metadata.arrow_schema = schema
    for column, feature in _get_features(schema).items():
        feature = feature.get("feature", feature) if isinstance(feature, dict) else None  # unwraps a list feature
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
            names = source.metadata.class_names.setdefault(column, feature["names"])
            if names != feature["names"]:
                raise InputError(f"{source.name}: {column!r} has the classes {feature['names']}, not {names} as before")
    rows = chain.from_iterable(batch.to_pylist() for batch in batches)
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def write_parquet(path: Path, rows: Rows, columns: Sequence[str], source: Source | None = None) -> None:
    """Write a Parquet file. Columns keep the types that they have in `source`; one of mixed types becomes text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = dict.fromkeys(columns, pa.null())
    source_schema = pa.schema([])
    # A column's type is known only after the last row, so row groups are buffered on disk.
    with tempfile.TemporaryDirectory(dir=path.parent) as directory:
        part_paths: list[Path] = []
        for group in batched(rows, ROW_GROUP_ROWS):  # noqa: B911 - the last group is shorter
            if source and source.metadata.arrow_schema:
                source_schema = source.metadata.arrow_schema
            names = list(dict.fromkeys(chain(types, *group)))
            source_types = {_find_output_name(field.name, names, source_schema): field.type for field in source_schema}
            table = pa.table(
                {name: _build_array([row.get(name) for row in group], source_types.get(name)) for name in names}
            )
            types = {field.name: _unify_types(types.get(field.name), field.type) for field in table.schema}
            part_paths.append(Path(directory, str(len(part_paths))))
            with pa.ipc.new_file(str(part_paths[-1]), table.schema) as part_writer:
                part_writer.write_table(table)
        features = {
            name: feature
            for source_name, feature in _get_features(source_schema).items()
            if source_name in source_schema.names
            and types.get(name := _find_output_name(source_name, list(types), source_schema))
            == source_schema.field(source_name).type
        }
        metadata = {FEATURES_KEY: json.dumps({"info": {"features": features}})} if features else None
        with pq.ParquetWriter(path, pa.schema(types, metadata)) as writer:
            for part_path in part_paths:
                with pa.OSFile(str(part_path)) as part_file:
                    table = pa.ipc.open_file(part_file).read_all()
                arrays = [_convert_column(table, name, arrow_type) for name, arrow_type in types.items()]
                writer.write_table(pa.table(arrays, schema=writer.schema))


def _get_features(schema: Any) -> dict[str, Any]:
    """Return the `datasets` features in a schema's metadata."""
    return json.loads((schema.metadata or {}).get(FEATURES_KEY, b"{}")).get("info", {}).get("features") or {}


def _find_output_name(name: str, output_names: list[str], source_schema: Any) -> str:
    renamed = RENAMED_COLUMN_PREFIX + name
    return renamed if renamed in output_names and renamed not in source_schema.names else name


def _build_array(values: list[Any], preferred_type: Any) -> Any:
    import pyarrow as pa

    for arrow_type in dict.fromkeys([preferred_type, None]):
        with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
            array = pa.array(values, arrow_type)
            if "struct<>" not in str(array.type):  # Parquet cannot store an empty object
                return array
    return _build_string_array(values)


def _build_string_array(values: list[Any]) -> Any:
    import pyarrow as pa

    cells = map(convert_to_scalar, values)
    return pa.array(
        [None if cell is None else str(cell).encode(errors="backslashreplace") for cell in cells], pa.string()
    )


def _unify_types(first: Any, second: Any) -> Any:
    import pyarrow as pa

    if first is None:
        return second
    schemas = [pa.schema({"column": arrow_type}) for arrow_type in (first, second)]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").field("column").type
    except pa.ArrowException:
        return pa.string()


def _convert_column(table: Any, name: str, arrow_type: Any) -> Any:
    import pyarrow as pa

    if name not in table.column_names:
        return pa.nulls(len(table), arrow_type)
    if table[name].type == arrow_type:
        return table[name]
    values = table[name].to_pylist()
    return _build_string_array(values) if arrow_type == pa.string() else pa.array(values, arrow_type)
