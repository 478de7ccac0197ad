"""Arguments: a port, then statements, of which the last selects from trips. Prints what PyHive sees."""

import datetime
import sys

from pyhive import exc, hive
from TCLIService.ttypes import TOperationState


def cell(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).rstrip("0")
    return "NULL" if value is None else str(value)


port = int(sys.argv[1])
with hive.connect("127.0.0.1", port, username="ann") as connection:
    cursor = connection.cursor()
    pages = []
    for statement in sys.argv[2:]:
        cursor.execute(statement)
        pages = list(iter(cursor.fetchmany, [])) if cursor.description else []
        for page in pages:
            print(*(",".join(map(cell, row)) for row in page), sep="\n")
    print("pages:", [len(page) for page in pages])

    cursor.execute("select count(*) from trips", async_=True)
    while cursor.poll().operationState == TOperationState.RUNNING_STATE:
        pass
    print("async:", cursor.fetchone()[0], "with a log" if cursor.fetch_logs() else "without a log")

    try:
        cursor.execute("select * from nope")
    except exc.OperationalError as error:
        print("missing table:", error.args[0].status.sqlState, error.args[0].status.errorCode)

for way, options in {"NOSASL": {"auth": "NOSASL"}, "HTTP": {"scheme": "http"}}.items():
    with hive.connect("127.0.0.1", port, username="ann", **options) as connection:
        cursor = connection.cursor()
        cursor.execute("select count(*) from trips")
        print(f"by {way}:", cursor.fetchone()[0])
