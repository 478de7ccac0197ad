import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** Reads every cell of a query through JDBC, and prints the seconds taken, the rows and a checksum. */
public class Fetch {
  public static void main(String[] args) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection connection = DriverManager.getConnection(args[0], "bench", "unused");
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(10_000);
      long start = System.nanoTime();
      long rows = 0;
      long checksum = 0;
      ResultSet result = statement.executeQuery(args[1]);
      int columns = result.getMetaData().getColumnCount();
      for (; result.next(); rows++) {
        for (int column = 1; column <= columns; column++) {
          checksum += result.getObject(column).hashCode();
        }
      }
      System.out.println((System.nanoTime() - start) / 1e9 + " " + rows + " x" + checksum);
    }
  }
}
