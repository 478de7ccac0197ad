import java.io.IOException;
import java.nio.ByteBuffer;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** One object of a user's class, initialized for the arguments of one call. */
abstract class Instance {
  final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  abstract String resultType();

  /** Takes the next value of each column, and writes one. */
  abstract void row(ByteBuffer[] columns, Output out) throws Exception;

  /** Writes the value that follows the last row's. */
  void finish(Output out) throws HiveException {
    out.flag(false);
  }

  void close() throws IOException {}
}
