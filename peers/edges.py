"""The table of edge values that `differ` reads, and the pools from which it fills the holes in a call."""
import random

ROWS = 30
WORDS = [
    "", " ", "a", "Hello World", "  padded  ", "a,b,,c", "k1:v1,k2:v2", "ÄßΩ仓库", "%_\\\\", "abcabc", "true", "0", "-7", "3.70", "1e3",
    " 12 ", "2024-02-29", "2023-12-31 23:59:59.5", "A1b2-C3", "tab\\there", "NaN", "0x1F", "YWJj", "aXbXc. Yes! no",
]
REALS = ["0", "-0.0", "1", "-1", "0.5", "-0.5", "1.5", "2.5", "-2.5", "1.005", "0.1", "1234.565", "1e-7", "1e7", "123456789.125", "3e9",
         "-1e19", "1e30", "NaN", "Infinity", "-Infinity", "0.49999999999999994", "100", "-3.7"]
DAYS = ["1970-01-01", "1969-12-31", "2000-02-29", "2023-01-31", "2023-02-28", "2024-02-29", "2024-12-30", "2021-01-03", "2021-03-14",
        "2021-11-07", "1900-03-01", "1582-10-10", "0001-01-01", "9999-12-31", "2038-01-19", "2016-06-30"]
CLOCKS = ["00:00:00", "23:59:59.999999999", "02:30:00", "01:30:00.5", "12:00:00", "13:04:05.123456", "00:00:00.001"]
TIMES = [f"{day} {CLOCKS[(i + shift) % len(CLOCKS)]}" for shift in (1, 2) for i, day in enumerate(DAYS[:14])]


def integers(bits: int) -> list[str]:
    top = 2 ** (bits - 1)
    return [str(n) for n in (0, 1, -1, 2, 3, -3, 5, 7, 10, 15, -25, 64, 100, 125, top - 1, -top, top // 2 + 1, -top // 3, 2 ** (bits // 2))]


def decimals(precision: int, scale: int) -> list[str]:
    largest = "9" * (precision - scale) + "." + "9" * scale
    ordinary = ["0", "1", "-1", "0.5", "-0.5", "2.5", "-3.5", "0.125", "10", "15", "1.005", "-12.345", "99.995", "0.3333333333333333333333"]
    return [*ordinary, largest, "-" + largest, f"1e-{scale}", f"5e{precision - scale - 1}"]


# Each stem names two columns, such as int1 and int2, that hold the same values in different orders.
STORED = {
    "bool": ("boolean", ["true", "false"]),
    "tiny": ("tinyint", integers(8)),
    "small": ("smallint", integers(16)),
    "int": ("int", integers(32)),
    "big": ("bigint", integers(64)),
    "few": ("int", [str(n) for n in (*range(-4, 9), 12, 20, 33)]),
    "float": ("float", REALS),
    "double": ("double", REALS),
    "plain": ("double", [r for r in REALS if abs(float(r)) < 1e4]),
    "money": ("decimal(7,2)", decimals(7, 2)),
    "long": ("decimal(18,6)", decimals(18, 6)),
    "wide": ("decimal(38,18)", decimals(38, 18)),
    "whole": ("decimal(38,0)", decimals(38, 0)),
    "str": ("string", WORDS),
    "char": ("char(12)", WORDS),
    "vary": ("varchar(12)", WORDS),
    "bin": ("binary", WORDS),
    "numeral": ("string", [*REALS[:20], " 7", "+8", "1.", ".5", "12abc", "1,000", "1d", "2147483648", "-129"]),
    "when": ("string", [*DAYS[:6], *TIMES[:8], "2023-2-3", "2023-02-30", "20230203", "2023-02-03T04:05:06", "2023-02-03 04:05", "2023/02/03",
                        " 2023-02-03 ", "2023-02-03 25:00:00", "2023-02-03x", "2023-02", "2023-02-03 04:05:06 +08:00", ""]),
    "json": ("string", ['{"a":1,"b":{"c":[1,2.50,"x"]}}', '{"a":"é\\\\n","b":null}', '[{"a":1},{"a":[2,3]}]', '{"a":1e3}', "{", "", "7",
                        '{"a":true,"a":false}', '{"a":{"b":{}}}', '{ "a" : [ ] }']),
    "url": ("string", ["http://u:p@host.example:80/a/b.php?k=1&x=&k=2#top", "https://host.example", "ftp://h/p?x", "host.example/a", ""]),
    "xml": ("string", ["<a><b>1</b><b>2.5</b><c x=\"7\">t</c></a>", "<a/>", "<a><b> -3 </b></a>", "<a><b>true</b>x</a>", ""]),
    "date": ("date", DAYS),
    "time": ("timestamp", TIMES),
}
COMPUTED = {
    "zoned": "cast(time# as timestamp with local time zone)",
    "months": "(interval (nvl(few#, 30)) month)",
    "span": "(time# - timestamp '2021-01-01 01:02:03.5')",
    "ints": "array(few#, int1, few2)",
    "strs": "split(str#, ',')",
    "map": "map('a', few#, 'b', int1)",
    "struct": "named_struct('a', few#, 'b', str1)",
}


def columns(stems: str) -> list[str]:
    return [COMPUTED.get(stem, stem + "#").replace("#", n) for stem in stems.split() for n in "12"]


def quoted(*texts: str) -> list[str]:
    return ["'" + text.replace("'", "\\'") + "'" for text in texts]


INTEGER = "tiny small int big"
NUMBER = INTEGER + " float double money long wide whole"
# One argument of each type.
EACH_TYPE = [*columns(f"bool {NUMBER} str char vary bin date time " + " ".join(COMPUTED))[::2], "null"]
# The same for an argument that sets a size, where a large number would use up Hive's memory.
EACH_TYPE_SMALL = [f"cast(few1 as {STORED[stem][0]})" for stem in f"bool {NUMBER} str char vary".split()] + ["date1", "null"]
SIZES = ("few", "count", "places", "picture")
POOLS = {stem: columns(stem) for stem in [*STORED, *COMPUTED]} | {
    "xml": [f"nvl(nullif(xml{n}, ''), '<a/>')" for n in "12"],
    "any": [*columns(f"bool {NUMBER} str char vary numeral when bin date time zoned months span")],
    "integer": columns(INTEGER),
    "number": columns(NUMBER),
    "operand": [*columns(NUMBER + " numeral"), "2", "-1", "0", "1000000", "3L", "2Y", "0.1", "1.50", "2.5D", "'2'", "null"],
    "measure": columns("tiny small int few plain money long"),
    "text": columns("str char vary"),
    "moment": columns("date time when zoned"),
    "interval": [*columns("months span"), "interval '1' month", "interval '-36' hour", "interval '1-2' year to month"],
    "places": ["0", "1", "2", "5", "-1", "-2", "20", "-19"],
    "count": ["0", "1", "2", "3", "-1", "-2", "40", *columns("few")],
    "share": ["0.5", "0.25", "0.9", "0.01", "array(0.1, 0.5, 0.75)"],
    "piece": [*quoted("", "a", ",", "bc", " ", "仓", "X"), "str2"],
    "regex": quoted(",", "", "[a-c]+", "(a)(b)?", "^\\\\s*|\\\\s*$", "(?i)h\\\\w+", "(\\\\d)(?=\\\\D)", "(.)\\\\1", "\\\\p{L}", "(.*?)b"),
    "like": quoted("%", "a%", "_", "%b_", "%\\\\%%", "", "%仓_", "H%d"),
    "path": quoted("$.a", "$.b.c", "$.b.c[1]", "$.b.c[*]", "$[0].a", "$[*].a", "$", "a", "$.a.b", "$.*"),
    "xpath": quoted("a/b", "a/b/text()", "sum(a/b)", "a/c/@x", "count(//b)", "a/b[2]"),
    "charset": quoted("UTF-8", "UTF-16", "UTF-16LE", "ISO-8859-1", "US-ASCII"),
    "zone": quoted("UTC", "America/Los_Angeles", "Asia/Kolkata", "GMT+8", "PST", "Australia/Lord_Howe", "+08:00", "nowhere"),
    "pattern": quoted("yyyy-MM-dd", "yyyyMMdd", "yyyy-MM-dd HH:mm:ss", "yyyy-M-d", "yyyy-MM-dd'T'HH:mm:ss", "yy/M/d h:m:s a", "yyyy-MM",
                      "EEE, d MMM yyyy", "EEEE MMMM G", "YYYY-ww u", "D F W k K", "HH:mm:ss.SSS", "S SSSSSS", "z Z X XXX", "Q e", "yyyy/MM/dd",
                      "yyyy-MM-dd HH:mm", "uuuu-MM-dd HH:mm:ss.S", "b", ""),
    "sqlpattern": quoted("yyyy-mm-dd", "YYYYMMDD", "yyyy-mm-dd hh24:mi:ss", "yyyy-mm-dd hh24:mi:ss.ff", "dd Mon yyyy hh12 a.m.", "yyyy/ddd",
                         "MONTH Day DY d q ww w", "iyyy-iw-id", "FMmm-FMdd-yy sssss ff3", "FXyyyy-mm-dd", "rr-mm-dd", 'yyyy-mm-dd"T"hh24:mi:ss'),
    "picture": quoted("#.##", "0.00", "#,##0.0#", "#", ".00", "000", "0.0%", "$#,###;(#)", "0.###E0", "##0.#E00", "#.", "0 'x#'", "#,##,###"),
    "type": ["boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "decimal(5,2)", "decimal(38,10)", "decimal(38,38)",
             "string", "char(5)", "varchar(5)", "binary", "date", "timestamp"],
    "frame": ["", "order by id", "order by few1", "order by id rows between 2 preceding and 1 following", "order by id desc rows 1 preceding",
              "order by few1 range between 2 preceding and current row", "order by date1 desc range between 400 preceding and 400 following",
              "order by id rows between 1 following and unbounded following"],
    "key": [f"{column} {order}" for column in columns("few money str date bool") for order in ("", "desc", "nulls first", "desc nulls last")],
}


def setup(seed: int) -> list[str]:
    """The statements that make the table edge. Every column has a NULL, and id % 4 groups the rows."""
    draw, cells, casts = random.Random(seed), [[str(n) for n in range(ROWS)]], ["cast(c0 as int) id"]
    for stem, (kind, values) in STORED.items():
        for n in "12":
            column = [f"'{value}'" for value in (values * ROWS)[:ROWS - 1]] + ["null"]
            draw.shuffle(column)
            casts.append(f"cast(c{len(cells)} as {kind}) {stem}{n}")
            cells.append(column)
    return [
        "create table written (" + ", ".join(f"c{n} string" for n in range(len(cells))) + ")",
        "insert into written values " + ", ".join("(" + ", ".join(row) + ")" for row in zip(*cells)),
        "create table edge as select " + ", ".join(casts) + " from written",
    ]
