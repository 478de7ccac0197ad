import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.JobConf;

/** What a statement says about one use of a function. */
final class Call {
  final boolean distinct;
  final TypeInfo[] types;
  final ObjectInspector[] inspectors;
  private final Values.Reader[] readers;
  private final Map<String, String> settings = new HashMap<>();

  Call(ByteBuffer request) {
    for (int left = request.getInt(); left > 0; left--) {
      settings.put(Values.string(request), Values.string(request));
    }
    distinct = request.get() != 0;
    types = new TypeInfo[request.getInt()];
    inspectors = new ObjectInspector[types.length];
    readers = new Values.Reader[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = TypeInfoUtils.getTypeInfoFromTypeString(Values.string(request));
      readers[i] = Values.reader(types[i]);
      inspectors[i] = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(types[i]);
      if (request.get() != 0) {
        Object constant = readers[i].read(request);
        if (ObjectInspectorUtils.supportsConstantObjectInspector(inspectors[i])) {
          inspectors[i] = ObjectInspectorUtils.getConstantObjectInspector(inspectors[i], constant);
        }
      }
    }
  }

  Object read(int argument, ByteBuffer from) {
    return readers[argument].read(from);
  }

  /** Fills arguments with the next value of each column. */
  Object[] read(ByteBuffer[] columns, Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = read(i, columns[i]);
    }
    return arguments;
  }

  /** Hands the settings to a function that has a configure method of its own. For others it spares the slow JobConf. */
  void configure(Object function, Class<?> base, Consumer<MapredContext> configure) throws NoSuchMethodException {
    if (function.getClass().getMethod("configure", MapredContext.class).getDeclaringClass() != base) {
      JobConf job = new JobConf();
      settings.forEach(job::set);
      configure.accept(MapredContext.init(true, job));
    }
  }
}
