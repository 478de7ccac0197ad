import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

/** A UDF. Hive's own bridge for these would first load the class of every built-in, which takes seconds. */
final class Plain extends Instance {
  private final UDF function;
  private final Call call;
  private final Method evaluate;
  private final GenericUDFUtils.ConversionHelper conversion;
  private final Object[] arguments;
  private final ObjectInspector result;
  private final Values.Writer writer;

  Plain(UDF function, Call call) throws HiveException {
    this.function = function;
    this.call = call;
    evaluate = function.getResolver().getEvalMethod(Arrays.asList(call.types));
    evaluate.setAccessible(true);
    conversion = new GenericUDFUtils.ConversionHelper(evaluate, call.inspectors);
    arguments = new Object[call.types.length];
    result = ObjectInspectorFactory.getReflectionObjectInspector(
        evaluate.getGenericReturnType(), ObjectInspectorFactory.ObjectInspectorOptions.JAVA);
    writer = Values.writer(result);
  }

  @Override
  String resultType() {
    return result.getTypeName();
  }

  @Override
  void row(ByteBuffer[] columns, Output out) throws IllegalAccessException, InvocationTargetException {
    writer.write(evaluate.invoke(function, conversion.convertIfNecessary(call.read(columns, arguments))), out);
  }
}
