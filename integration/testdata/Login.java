import java.sql.*;
import java.util.*;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.hive.service.auth.HiveAuthConstants;
import org.apache.hive.service.cli.session.SessionUtils;

/**
 * Follows its arguments in order. A URL prints whom the server takes the caller for, or "refused". "issue URL" prints
 * a delegation token for bob, "use TOKEN" adds one to the caller's credentials, and "cancel URL" cancels that.
 */
public class Login {
  public static void main(String[] args) throws Exception {
    String token = null;
    for (Iterator<String> words = Arrays.asList(args).iterator(); words.hasNext(); ) {
      String word = words.next();
      if (word.equals("issue")) {
        HiveConnection c = (HiveConnection) DriverManager.getConnection(words.next());
        token = c.getDelegationToken("bob", "ann");
        c.renewDelegationToken(token);
        System.out.println(token);
      } else if (word.equals("use")) {
        token = words.next();
        SessionUtils.setTokenStr(UserGroupInformation.getCurrentUser(), token, HiveAuthConstants.HS2_CLIENT_TOKEN);
      } else if (word.equals("cancel")) {
        ((HiveConnection) DriverManager.getConnection(words.next())).cancelDelegationToken(token);
      } else {
        System.out.println(user(word));
      }
    }
  }

  static String user(String url) throws SQLException {
    Connection opened;
    try {
      opened = DriverManager.getConnection(url);
    } catch (SQLException e) {
      e.printStackTrace();
      return "refused";
    }
    // Both the statement and its result are larger than any buffer on their way.
    String padding = String.join("", Collections.nCopies(300_000, "x"));
    try (Connection c = opened; ResultSet r = c.createStatement().executeQuery("select current_user(), '" + padding + "'")) {
      r.next();
      return r.getString(2).equals(padding) ? r.getString(1) : "garbled";
    }
  }
}
