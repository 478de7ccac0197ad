"""Arguments: a port, a database and a query. Reads it through PyHive, and prints the seconds, the rows and a checksum."""

import sys
import time

from pyhive import hive

with hive.connect("127.0.0.1", int(sys.argv[1]), username="bench", database=sys.argv[2]) as connection:
    cursor = connection.cursor(arraysize=10_000)
    start = time.perf_counter()
    cursor.execute(sys.argv[3])
    rows = cursor.fetchall()
    print(time.perf_counter() - start, len(rows), sum(row[0] for row in rows))
