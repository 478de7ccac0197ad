"""Argument: the port of a server that has trips. Prints what impyla sees by each transport."""

import sys

from impala import dbapi, error

ways: dict[str, dict[str, object]] = {
    "NOSASL": {},
    "SASL": {"auth_mechanism": "PLAIN"},
    "HTTP": {"auth_mechanism": "PLAIN", "use_http_transport": True, "http_path": "cliservice", "password": "x"},
}
for way, options in ways.items():
    with dbapi.connect("127.0.0.1", int(sys.argv[1]), user="ann", database="default", **options) as connection:
        cursor = connection.cursor()
        cursor.execute("select * from trips order by id")
        rows = cursor.fetchall()
        print(f"{way}:", len(rows), *rows[-1])
        cursor.execute("set skep.resultset.intervals.as.strings=true")
        cursor.execute("select %s, %s, cast('b' as binary), date '2024-02-29', array(1), interval '1' day, null", ["it's", 1.5])
        print(*cursor.fetchone())
        print(cursor.ping(), cursor.database_exists("default"), cursor.table_exists("trips"), cursor.get_table_schema("trips"))
        try:
            cursor.execute("select * from nope")
        except error.HiveServer2Error as failure:
            print(failure)
