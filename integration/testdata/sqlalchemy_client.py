"""Argument: the port of a server that has trips. Checks what SQLAlchemy and pandas see."""

import datetime
import decimal
import sys

import pandas
import sqlalchemy


def same(got: object, want: object) -> None:
    assert got == want, f"got {got!r}, want {want!r}"


engine = sqlalchemy.create_engine(f"hive://ann@127.0.0.1:{sys.argv[1]}/default")
with engine.connect() as connection:
    connection.exec_driver_sql("create database sales")
    connection.exec_driver_sql("create table sales.visits (n bigint, ok boolean, tags array<string>, at_ date) partitioned by (day string)")

inspector = sqlalchemy.inspect(engine)
same(inspector.get_schema_names(), ["default", "sales"])
same(inspector.get_table_names("sales"), ["visits"])
same([inspector.has_table(*name) for name in [("trips",), ("nope",), ("visits", "sales"), ("nope", "sales")]], [True, False, True, False])
columns = inspector.get_columns("visits", "sales")
same([f"{c['name']} {c['type']}" for c in columns], ["n BIGINT", "ok BOOLEAN", "tags VARCHAR", "at_ DATE", "day VARCHAR"])
same([index["column_names"] for index in inspector.get_indexes("visits", "sales")], [["day"]])

trips = sqlalchemy.Table("trips", sqlalchemy.MetaData(), autoload_with=engine)
with engine.connect() as connection:
    second = connection.execute(trips.select().where(trips.c.city.like("Z%")).order_by(trips.c.id).limit(1).offset(1)).one()
    same(tuple(second), (5, "Zürich", decimal.Decimal("5.25"), datetime.datetime(2024, 2, 29, 10, 0, 5, 500000)))
same(pandas.read_sql_table("trips", engine).shape, (2500, 4))

frame = pandas.DataFrame({
    "id": [1, 2, 3],
    "note": ["it's 100%; a \\ too", "東京", None],
    "ratio": [1e-09, 2.5, None],
    "ok": [True, False, True],
    "seen": pandas.to_datetime(["2024-02-29 10:00:00.25", None, "1969-12-31 23:59:59.00"]),
})
for schema, if_exists in [(None, "fail"), (None, "replace"), ("sales", "append")]:
    frame.to_sql("frame", engine, schema=schema, if_exists=if_exists, index=False, method="multi")
    back = pandas.read_sql_table("frame", engine, schema=schema).sort_values("id", ignore_index=True)
    pandas.testing.assert_frame_equal(back, frame, check_dtype=False)
