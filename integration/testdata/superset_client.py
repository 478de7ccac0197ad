"""Arguments: the port of a server that has trips, and engine parameters. Prints what Superset's database model and Hive engine spec see."""

import sys

import sqlalchemy
from superset.app import create_app

with create_app().app_context():
    from superset.models.core import Database
    from superset.sql.parse import Table

    extra = f'{{"engine_params": {sys.argv[2]}}}'
    database = Database(database_name="skep", sqlalchemy_uri=f"hive://ann@127.0.0.1:{sys.argv[1]}/default", extra=extra)
    spec = database.db_engine_spec
    visits = Table("visits", "default")

    def rows(query: str) -> list[list[object]]:
        return database.get_df(query, schema="default").values.tolist()

    print("spec:", spec.__name__)
    with database.get_inspector() as inspector:
        print("schemas:", *spec.get_schema_names(inspector))
        print("tables:", *sorted(spec.get_table_names(database, inspector, "default")))
        print("views:", *spec.get_view_names(database, inspector, "default"))
    print("columns:", *(f"{c['column_name']}:{c['type']}" for c in database.get_columns(Table("trips", "default"))))
    print("has table:", database.has_table(visits), database.has_table(Table("nope", "default")))
    print("has view:", database.has_view(Table("oslo", "default")))
    print("knows concat:", "concat" in spec.get_function_names(database))
    print("latest partition:", *spec.latest_partition(database, visits, show_first=True))
    print("preview:", rows(database.select_star(visits, show_cols=True, latest_partition=True, cols=database.get_columns(visits))))

    column = sqlalchemy.literal_column("cast('2024-02-29 10:11:12' as timestamp)")
    for grain in filter(None, spec.get_time_grain_expressions()):
        print(f"{grain}:", rows(database.compile_sqla_query(sqlalchemy.select(spec.get_timestamp_expr(column, None, grain))))[0][0])

    with database.get_raw_connection() as connection:
        cursor = connection.cursor()
        spec.execute(cursor, "select count(*) from trips", database, async_=True)
        print("async:", spec.fetch_data(cursor))
        try:
            spec.execute(cursor, "select * from nope", database)
        except Exception as failure:
            print(spec.extract_error_message(failure))
