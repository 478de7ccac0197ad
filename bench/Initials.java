import org.apache.hadoop.hive.ql.exec.UDF;

/** The first letter of each word. */
public class Initials extends UDF {
  public String evaluate(String text) {
    if (text == null) {
      return null;
    }
    StringBuilder initials = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) != ' ' && (i == 0 || text.charAt(i - 1) == ' ')) {
        initials.append(Character.toUpperCase(text.charAt(i)));
      }
    }
    return initials.toString();
  }
}
