import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.*;
import java.util.*;

/** Argument: a URL. Makes a database, calls every method of DatabaseMetaData, and prints a line for each that the driver has. */
public class Metadata {
  static final String DB = "catalogued";

  /** The arguments of the calls that go to the server. The others get nulls and zeros. */
  static final Map<String, Object[]> ARGUMENTS = new HashMap<>();

  static void with(String call, Object... arguments) {
    ARGUMENTS.put(call + "/" + arguments.length, arguments);
  }

  public static void main(String[] args) throws Exception {
    with("getSchemas", null, "catalog_e%");
    with("getTables", null, DB, "%", null);
    with("getColumns", null, DB, "%", "%");
    with("getFunctions", null, null, "abs");
    with("getPrimaryKeys", null, DB, "parent");
    with("getCrossReference", null, DB, "parent", null, DB, "child");
    try (Connection c = DriverManager.getConnection(args[0], "ann", ""); Statement s = c.createStatement()) {
      s.execute("create database " + DB);
      try {
        c.setSchema(DB);
        s.execute("create external table parent (id int comment 'the key', constraint pk primary key (id) disable novalidate) comment 'has a key'");
        s.execute("create external table child (parent int, a boolean, b tinyint, c smallint, d bigint, e float, f double, g decimal(8,2),"
            + " h string, i varchar(7), j char(3), k date, l timestamp, m binary, n array<int>, o map<string,int>, p struct<x:int>,"
            + " constraint fk foreign key (parent) references " + DB + ".parent (id) disable novalidate) partitioned by (day string)");
        s.execute("create view seen as select id from parent");
        System.out.println("getSchema/0: " + c.getSchema());
        callAll(c.getMetaData());
      } finally {
        s.execute("drop database " + DB + " cascade");
      }
    }
  }

  static void callAll(DatabaseMetaData metadata) throws Exception {
    Map<String, Method> methods = new TreeMap<>();
    for (Method m : DatabaseMetaData.class.getMethods()) methods.put(m.getName() + "/" + m.getParameterCount(), m);
    methods.keySet().removeAll(Arrays.asList("getConnection/0", "getURL/0", "unwrap/1", "isWrapperFor/1"));
    int unsupported = 0;
    for (Map.Entry<String, Method> call : methods.entrySet()) {
      Object[] blanks = Arrays.stream(call.getValue().getParameterTypes()).map(t -> Array.get(Array.newInstance(t, 1), 0)).toArray();
      try {
        print(call.getKey(), call.getValue().invoke(metadata, ARGUMENTS.getOrDefault(call.getKey(), blanks)));
      } catch (InvocationTargetException e) {
        if (!"Method not supported".equals(e.getCause().getMessage())) throw e;
        unsupported++;
      }
    }
    System.out.println("not in the driver: " + unsupported + " of " + methods.size());
  }

  static void print(String call, Object answer) throws SQLException {
    if (!(answer instanceof ResultSet)) {
      System.out.println(call + ": " + answer);
      return;
    }
    ResultSet r = (ResultSet) answer;
    List<String> rows = new ArrayList<>();
    while (r.next()) {
      StringJoiner row = new StringJoiner(" ");
      for (int i = 1; i <= r.getMetaData().getColumnCount(); i++) {
        if (r.getObject(i) != null) row.add(r.getMetaData().getColumnName(i) + "=" + r.getObject(i));
      }
      rows.add(row.toString());
    }
    if (call.equals("getSchemas/0")) rows.removeIf(row -> !row.contains(DB)); // The server may have others.
    Collections.sort(rows);
    System.out.println(call + ": " + rows.size() + " rows");
    for (String row : rows) System.out.println(call + ": " + row);
  }
}
