"""Works on a metastore with hmsclient, whose calls are those of Hive 2 and 3: hms_client.py PORT."""

import sys
from collections.abc import Callable

import hmsclient
from hmsclient.genthrift.hive_metastore import ttypes as t


def refusal(call: Callable[..., object], *arguments: object) -> str | None:
    try:
        call(*arguments)
    except Exception as e:
        return f"{type(e).__name__}: {vars(e)['message']}"
    return None


def storage() -> t.StorageDescriptor:
    return t.StorageDescriptor(
        cols=[t.FieldSchema("n", "int", "a number")],
        inputFormat="org.apache.hadoop.mapred.TextInputFormat",
        outputFormat="org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        serdeInfo=t.SerDeInfo("own", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", {"Odd Key": "é"}),
        numBuckets=-1,
    )


with hmsclient.HMSClient(host="127.0.0.1", port=int(sys.argv[1])) as c:
    c.set_ugi("ann", [])
    c.create_database(t.Database("Shop"))
    print(c.get_databases("sh*"), c.get_database("shop").ownerName)
    keys = [t.FieldSchema("day", "string"), t.FieldSchema("hr", "int")]
    c.create_table(t.Table("sales", "shop", sd=storage(), partitionKeys=keys, tableType="MANAGED_TABLE"))
    table = c.get_table("shop", "sales")
    print(table.tableType, table.sd.serdeInfo.name, table.sd.serdeInfo.parameters, table.sd.cols[0].comment)
    print(refusal(c.create_table, table))
    print(refusal(c.get_table, "shop", "none"))
    print(refusal(c.drop_database, "shop", True, False))

    days = [[f"d/{day}", str(hr)] for day in range(105) for hr in range(24)]
    print(c.add_partitions([t.Partition(values, "shop", "sales", sd=storage()) for values in days]))
    print(sorted(p.values for p in c.get_partitions("shop", "sales", -1)) == sorted(days))
    print(c.get_partition_names_ps("shop", "sales", ["", "7"], 2))
    print([p.values for p in c.get_partitions_by_filter("shop", "sales", 'day = "d/3" and hr > 21', -1)])
    print(refusal(c.get_partitions_by_filter, "shop", "sales", "n = 1", -1))
    print(c.partition_name_to_spec("day=d%2F3/hr=5") == {"day": "d/3", "hr": "5"})

    partition = c.get_partition_by_name("shop", "sales", "day=d%2F3/hr=5")
    with open(partition.sd.location.removeprefix("file:") + "/rows", "w") as rows:
        rows.write("42\n")
    partition.parameters["checked"] = "yes"
    c.alter_partition("shop", "sales", partition)
    partition.values = ["moved", "5"]
    c.rename_partition("shop", "sales", ["d/3", "5"], partition)
    print(c.get_partition("shop", "sales", ["moved", "5"]).parameters["checked"])
    chosen = t.RequestPartsSpec(names=["day=d%2F0/hr=0", "day=none/hr=0"])
    print(len(c.drop_partitions_req(t.DropPartitionsRequest("shop", "sales", chosen, deleteData=True)).partitions))
    print(c.get_num_partitions_by_filter("shop", "sales", "hr = 0"))

    table.sd.cols.append(t.FieldSchema("note", "string"))
    c.alter_table_with_cascade("shop", "sales", table, True)
    print([column.name for column in c.get_schema("shop", "sales")])
    print([event.eventType for event in c.get_next_notification(t.NotificationEventRequest(0, 3)).events])
    print(refusal(c.get_type, "unserved"))
