import java.sql.*;
import java.util.*;

/** Arguments: names and URLs. Prints each name with the least seconds that it took to read a table of 2 million rows. */
public class Fetch {
  static final String CREATE = "create table if not exists wide stored as parquet as"
      + " select a.i * 1000 + b.i as id, b.i as n, a.i * 1.5D as x, md5(cast(b.i as string)) as s, date '2024-01-01' as d, 'Oslo' as city"
      + " from (select posexplode(split(space(1999), ' ')) as (i, s)) a, (select posexplode(split(space(999), ' ')) as (i, s)) b";

  public static void main(String[] args) throws Exception {
    Map<String, Double> best = new TreeMap<>();
    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < args.length; i += 2) best.merge(args[i], seconds(args[i + 1]), Math::min);
    }
    best.forEach((name, seconds) -> System.out.println(name + " " + seconds));
  }

  static double seconds(String url) throws SQLException {
    try (Connection c = DriverManager.getConnection(url); Statement s = c.createStatement()) {
      s.execute(CREATE);
      s.setFetchSize(10000);
      long start = System.nanoTime();
      for (ResultSet r = s.executeQuery("select * from wide"); r.next(); ) {
        for (int column = 1; column <= 6; column++) r.getObject(column);
      }
      return (System.nanoTime() - start) / 1e9;
    }
  }
}
