"""Works on a metastore with pyiceberg: iceberg_client.py PORT."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyiceberg.catalog import Catalog, load_catalog
from pyiceberg.exceptions import CommitFailedException

WRITERS, COMMITS = 4, 3


def connect() -> Catalog:
    return load_catalog("skep", type="hive", uri=f"thrift://127.0.0.1:{sys.argv[1]}")


def refusal(call: Callable[..., object], *arguments: object) -> str | None:
    try:
        call(*arguments)
    except Exception as e:
        return type(e).__name__
    return None


def append(writer: int) -> None:
    own = connect()
    for n in range(writer * COMMITS, (writer + 1) * COMMITS):
        while True:
            try:
                own.load_table("lake.events").append(pa.table({"n": [n]}))
                break
            except CommitFailedException:
                pass


catalog, schema = connect(), pa.schema([("n", pa.int64())])
catalog.create_namespace("lake")
catalog.update_namespace_properties("lake", updates={"team": "data"})
print(catalog.load_namespace_properties("lake")["team"])
catalog.create_table("lake.events", schema)
with ThreadPoolExecutor(WRITERS) as pool:
    list(pool.map(append, range(WRITERS)))
with catalog.load_table("lake.events").update_schema() as update:
    update.union_by_name(pa.schema([("n", pa.int64()), ("at", pa.timestamp("us", "UTC"))]))
table = catalog.rename_table("lake.events", "lake.renamed")
print(sorted(table.scan().to_arrow()["n"].to_pylist()), len(table.scan(row_filter="n > 9").to_arrow()))
catalog.create_table("lake.gone", schema)
catalog.drop_table("lake.gone")
print(catalog.list_tables("lake"))
print(refusal(catalog.create_table, "lake.renamed", schema), refusal(catalog.load_table, "lake.gone"))
print(refusal(catalog.drop_namespace, "lake"), refusal(catalog.rename_table, "lake.renamed", "none.t"))
