import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** Tells the kinds of class apart. */
final class Functions {
  private enum Kind { SCALAR, TABLE, AGGREGATE }

  private Functions() {}

  private static Kind kindOf(Class<?> type) throws ClassNotFoundException {
    if (UDF.class.isAssignableFrom(type) || GenericUDF.class.isAssignableFrom(type)) {
      return Kind.SCALAR;
    } else if (GenericUDTF.class.isAssignableFrom(type)) {
      return Kind.TABLE;
    } else if (UDAF.class.isAssignableFrom(type) || GenericUDAFResolver.class.isAssignableFrom(type)) {
      return Kind.AGGREGATE;
    }
    throw new ClassNotFoundException(type.getName() + " is no UDF, GenericUDF, GenericUDTF, UDAF or GenericUDAFResolver");
  }

  /** Writes the kind, whether equal arguments may give different results, and the help. */
  static void describe(Class<?> type, Output out) throws ClassNotFoundException {
    UDFType traits = type.getAnnotation(UDFType.class);
    Description help = type.getAnnotation(Description.class);
    out.count(kindOf(type).ordinal());
    out.flag(traits != null && (!traits.deterministic() || traits.stateful()));
    out.string(help == null ? "" : help.value());
  }

  static Instance open(Class<?> type, ByteBuffer request) throws Exception {
    Call call = new Call(request);
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    Object function = constructor.newInstance();
    switch (kindOf(type)) {
      case SCALAR:
        return function instanceof UDF ? new Plain((UDF) function, call) : new Scalar((GenericUDF) function, call);
      case TABLE:
        return new Table((GenericUDTF) function, call);
      default:
        return new Aggregate(function instanceof UDAF ? new GenericUDAFBridge((UDAF) function) : (GenericUDAFResolver) function, call);
    }
  }
}
