import java.util.*;

import org.apache.hadoop.hive.ql.exec.*;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;

/** Functions of each kind, written as users write them. */
public class Samples {
  @Description(name = "greet", value = "_FUNC_(x) says hello")
  public static class Greet extends UDF {
    public Text evaluate(Text name) { return name == null ? null : new Text("hello " + name); }
    public int evaluate(int a, int b) { return a * b; }
    public Map<String, Integer> evaluate(List<String> words) { return Collections.singletonMap(String.join("+", words), words.size()); }
  }

  public static class Same extends GenericUDF {
    public ObjectInspector initialize(ObjectInspector[] args) throws UDFArgumentException {
      if (args.length != 1) throw new UDFArgumentLengthException("same takes one argument");
      return args[0];
    }
    public Object evaluate(DeferredObject[] args) throws HiveException { return args[0].get(); }
    public String getDisplayString(String[] children) { return "same"; }
  }

  /** Gives each word, and at the end how many there were. */
  public static class Words extends GenericUDTF {
    private int count;
    public StructObjectInspector initialize(ObjectInspector[] args) {
      return ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList("word", "size"),
          Arrays.asList(PrimitiveObjectInspectorFactory.javaStringObjectInspector, PrimitiveObjectInspectorFactory.javaIntObjectInspector));
    }
    public void process(Object[] args) throws HiveException {
      for (String word : args[0] == null ? new String[0] : args[0].toString().split(" ")) {
        forward(new Object[] {word, word.length()});
        count++;
      }
    }
    public void close() throws HiveException { forward(new Object[] {"words", count}); }
  }

  public static class Longest extends UDAF {
    public static class Evaluator implements UDAFEvaluator {
      private String longest;
      public void init() { longest = null; }
      public boolean iterate(String s) {
        if (s != null && (longest == null || s.length() > longest.length())) longest = s;
        return true;
      }
      public String terminatePartial() { return longest; }
      public boolean merge(String s) { return iterate(s); }
      public String terminate() { return longest; }
    }
  }

  /** Numbers the rows of each run of equal keys, and does not say that it has state. */
  public static class Rank extends UDF {
    private long key = -1, rank;
    public long evaluate(long next) {
      rank = next == key ? rank + 1 : 1;
      key = next;
      return rank;
    }
  }

  @UDFType(stateful = true)
  public static class Sequence extends UDF {
    private long last;
    public long evaluate() { return ++last; }
  }

  public static class Misbehave extends UDF {
    private static int calls;
    public String evaluate(String how) throws Exception {
      System.err.println("about to " + how);
      switch (how) {
        case "throw": throw new IllegalStateException("as asked");
        case "exit": System.exit(3);
        case "hang": Thread.sleep(Long.MAX_VALUE);
        case "grow": for (List<long[]> all = new ArrayList<>(); ; ) all.add(new long[1 << 20]);
        case "count": return "call " + ++calls;
        default: return new Scanner(new java.io.File(how)).nextLine();
      }
    }
  }

  // Hive's own classes, under names that only the JVM can know.
  public static class Average extends GenericUDAFAverage {}
  public static class Collect extends GenericUDAFCollectSet {}
  public static class Count extends GenericUDAFCount {}
  public static class NamedStruct extends GenericUDFNamedStruct {}
  public static class Round extends GenericUDFRound {}
  public static class Explode extends GenericUDTFExplode {}
}
