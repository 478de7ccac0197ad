import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Properties;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/**
 * An aggregate, whose one column has an array of each group's rows. A group takes the way that it takes in Hive, since
 * users' classes have been tried on no other: a partial result, then the shuffle's encoding, then a merge.
 */
final class Aggregate extends Instance {
  private final Call call;
  private final GenericUDAFEvaluator mapper;
  private final GenericUDAFEvaluator reducer;
  private final LazyBinarySerDe shuffle = new LazyBinarySerDe();
  private final ObjectInspector sent;
  private final StructObjectInspector received;
  private final StructField partial;
  private final ObjectInspector result;
  private final Values.Writer writer;

  Aggregate(GenericUDAFResolver resolver, Call call) throws HiveException, SerDeException, NoSuchMethodException {
    this.call = call;
    mapper = evaluator(resolver);
    reducer = evaluator(resolver);
    ObjectInspector mapped = mapper.init(GenericUDAFEvaluator.Mode.PARTIAL1, call.inspectors);
    sent = ObjectInspectorFactory.getStandardStructObjectInspector(Collections.singletonList("partial"), Collections.singletonList(mapped));
    Properties table = new Properties();
    table.setProperty("columns", "partial");
    table.setProperty("columns.types", mapped.getTypeName());
    shuffle.initialize(new Configuration(false), table, null);
    received = (StructObjectInspector) shuffle.getObjectInspector();
    partial = received.getStructFieldRef("partial");
    result = reducer.init(GenericUDAFEvaluator.Mode.FINAL, new ObjectInspector[] {partial.getFieldObjectInspector()});
    writer = Values.writer(result);
  }

  private GenericUDAFEvaluator evaluator(GenericUDAFResolver resolver) throws HiveException, NoSuchMethodException {
    GenericUDAFEvaluator evaluator = resolver instanceof GenericUDAFResolver2
        ? ((GenericUDAFResolver2) resolver).getEvaluator(new SimpleGenericUDAFParameterInfo(call.inspectors, false, call.distinct, false))
        : resolver.getEvaluator(call.types);
    call.configure(evaluator, GenericUDAFEvaluator.class, evaluator::configure);
    return evaluator;
  }

  @Override
  String resultType() {
    return result.getTypeName();
  }

  @Override
  void row(ByteBuffer[] columns, Output out) throws HiveException, SerDeException {
    ByteBuffer group = columns[0];
    GenericUDAFEvaluator.AggregationBuffer part = mapper.getNewAggregationBuffer();
    for (int left = group.get() == 0 ? 0 : group.getInt(); left > 0; left--) {
      group.position(group.position() + 3); // The row is a struct that is not NULL, whose first field is true.
      Object[] arguments = new Object[call.types.length];
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = call.read(i, group);
      }
      mapper.aggregate(part, arguments);
    }
    Object shuffled = shuffle.deserialize(shuffle.serialize(new Object[] {mapper.evaluate(part)}, sent));
    GenericUDAFEvaluator.AggregationBuffer whole = reducer.getNewAggregationBuffer();
    reducer.aggregate(whole, new Object[] {received.getStructFieldData(shuffled, partial)});
    writer.write(reducer.evaluate(whole), out);
  }

  @Override
  void close() throws IOException {
    mapper.close();
    reducer.close();
  }
}
