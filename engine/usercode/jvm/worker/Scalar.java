import java.io.IOException;
import java.nio.ByteBuffer;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** A GenericUDF. */
final class Scalar extends Instance {
  private final GenericUDF function;
  private final Call call;
  private final GenericUDF.DeferredObject[] arguments;
  private final ObjectInspector result;
  private final Values.Writer writer;

  Scalar(GenericUDF function, Call call) throws HiveException, NoSuchMethodException {
    this.function = function;
    this.call = call;
    arguments = new GenericUDF.DeferredObject[call.types.length];
    call.configure(function, GenericUDF.class, function::configure);
    result = function.initialize(call.inspectors);
    writer = Values.writer(result);
  }

  @Override
  String resultType() {
    return result.getTypeName();
  }

  @Override
  void row(ByteBuffer[] columns, Output out) throws HiveException {
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = new GenericUDF.DeferredJavaObject(call.read(i, columns[i]));
    }
    writer.write(function.evaluate(arguments), out);
  }

  @Override
  void close() throws IOException {
    function.close();
  }
}
