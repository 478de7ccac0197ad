import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

/** A GenericUDTF. Its value for a row is the array of the rows that it forwards. */
final class Table extends Instance {
  private final GenericUDTF function;
  private final Call call;
  private final ObjectInspector result;
  private Output out;
  private int countPlace;
  private int forwarded;

  Table(GenericUDTF function, Call call) throws HiveException, NoSuchMethodException {
    this.function = function;
    this.call = call;
    List<String> names = new ArrayList<>();
    for (int i = 0; i < call.types.length; i++) {
      names.add("_col" + i);
    }
    call.configure(function, GenericUDTF.class, function::configure);
    result = function.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(call.inspectors)));
    Values.Writer writer = Values.writer(result);
    function.setCollector(row -> {
      writer.write(row, out);
      out.setCount(countPlace, ++forwarded);
    });
  }

  @Override
  String resultType() {
    return "array<" + result.getTypeName() + ">";
  }

  private void startArray(Output to) {
    out = to;
    out.flag(true);
    forwarded = 0;
    countPlace = out.count(0);
  }

  @Override
  void row(ByteBuffer[] columns, Output to) throws HiveException {
    startArray(to);
    function.process(call.read(columns, new Object[columns.length]));
  }

  @Override
  void finish(Output to) throws HiveException {
    startArray(to);
    function.close();
  }
}
