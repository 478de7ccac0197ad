import java.sql.*;
import java.util.*;
import org.apache.hive.jdbc.HiveStatement;

/** Arguments: a URL, then statements, of which the last selects from trips. Prints what the driver sees. */
public class Jdbc {
  static final String SLOW = "select max(md5(concat(a.city, b.id, c.id, d.id))) from trips a, trips b, trips c, trips d";

  public static void main(String[] args) throws Exception {
    try (Connection c = DriverManager.getConnection(args[0], "ann", ""); Statement s = c.createStatement()) {
      s.setFetchSize(300);
      for (String statement : Arrays.copyOfRange(args, 1, args.length)) {
        if (s.execute(statement)) rows(s.getResultSet()).forEach(System.out::println);
      }
      results(c, args[args.length - 1]);
      failures(c);
      metadata(c);
    }
    count("noSasl", args[0] + ";auth=noSasl");
    count("HTTP", args[0] + ";transportMode=http;httpPath=cliservice");
  }

  static void results(Connection c, String query) throws Exception {
    Statement s = c.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    ResultSet r = s.executeQuery(query);
    ResultSetMetaData m = r.getMetaData();
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= m.getColumnCount(); i++) {
      columns.add(m.getColumnName(i) + " " + m.getColumnTypeName(i) + " " + m.getPrecision(i) + " " + m.getScale(i));
    }
    say("columns", String.join(", ", columns));
    rows(r);
    r.beforeFirst();
    r.next();
    say("again from the start", r.getInt(1));
    say("inserted", s.executeUpdate("insert into trips (id) values (-1), (-2)"));

    PreparedStatement p = c.prepareStatement("select ?, cast(? as date)");
    p.setString(1, "it's");
    p.setDate(2, java.sql.Date.valueOf("2024-02-29"));
    say("prepared", rows(p.executeQuery()).get(0));
    say("types", rows(s.executeQuery("select true, 1Y, 2S, 3, 4L, cast(1.5 as float), 2.5D, cast('ab' as char(3)),"
        + " array(1, 2), map('k', 1), named_struct('a', 'x'), cast('bytes' as binary), null")).get(0));
  }

  static void failures(Connection c) throws Exception {
    HiveStatement s = (HiveStatement) c.createStatement();
    SQLException missing = failure(s, "select * from nope");
    say("missing table", missing.getSQLState() + " " + missing.getErrorCode());
    s.setQueryTimeout(1);
    say("timeout", failure(s, SLOW).getClass().getSimpleName());
    s.setQueryTimeout(0);
    s.executeAsync(SLOW);
    s.cancel();
    try {
      s.getUpdateCount();
    } catch (SQLException e) {
      say("cancel", e.getSQLState());
    }
    s.execute("select count(*) from trips");
    say("has a query id", s.getQueryId() != null);
    say("has a log", !s.getQueryLog().isEmpty());
  }

  static void metadata(Connection c) throws Exception {
    DatabaseMetaData m = c.getMetaData();
    say("server", m.getDatabaseProductName() + " " + m.getDatabaseProductVersion()
        + (c.isValid(5) ? ", valid" : "") + (m.nullsAreSortedHigh() ? ", nulls high" : ""));
    say("schemas", String.join(" ", rows(m.getSchemas())));
    say("tables", String.join(" ", rows(m.getTables(null, "def%", "tr_ps", new String[] {"TABLE"}))));
    List<String> columns = new ArrayList<>();
    for (ResultSet r = m.getColumns(null, "default", "trips", "%"); r.next(); ) {
      columns.add(r.getString("COLUMN_NAME") + " " + r.getString("TYPE_NAME"));
    }
    say("columns", String.join(", ", columns));

    Statement s = c.createStatement();
    s.execute("create table keyed (id int, constraint pk_keyed primary key (id) disable novalidate)");
    s.execute("create table child (parent int, foreign key (parent) references keyed (id) disable novalidate)");
    ResultSet key = m.getPrimaryKeys(null, "default", "keyed");
    ResultSet link = m.getCrossReference(null, "default", "keyed", null, "default", "child");
    key.next();
    link.next();
    say("keys", key.getString("COLUMN_NAME") + " " + key.getString("PK_NAME") + "; " + link.getString("PKTABLE_NAME") + "."
        + link.getString("PKCOLUMN_NAME") + " to " + link.getString("FKTABLE_NAME") + "." + link.getString("FKCOLUMN_NAME"));
  }

  static void count(String way, String url) throws SQLException {
    try (Connection c = DriverManager.getConnection(url, "ann", "")) {
      say("by " + way, rows(c.createStatement().executeQuery("select count(*) from trips")).get(0));
    }
  }

  static SQLException failure(Statement s, String statement) {
    try {
      s.execute(statement);
    } catch (SQLException e) {
      return e;
    }
    throw new AssertionError("no failure: " + statement);
  }

  static List<String> rows(ResultSet r) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (r.next()) {
      StringJoiner row = new StringJoiner(",");
      for (int i = 1; i <= r.getMetaData().getColumnCount(); i++) row.add(Objects.toString(r.getString(i), "NULL"));
      rows.add(row.toString());
    }
    return rows;
  }

  static void say(String label, Object value) {
    System.out.println(label + ": " + value);
  }
}
