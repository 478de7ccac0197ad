import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;

import org.apache.hadoop.hive.common.type.*;
import org.apache.hadoop.hive.serde2.io.*;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** The readers and writers of primitive values that are not null. */
final class Primitives {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Primitives() {}

  static Values.Reader reader(PrimitiveTypeInfo type) {
    switch (type.getPrimitiveCategory()) {
      case BOOLEAN: return in -> new BooleanWritable(in.get() != 0);
      case BYTE: return in -> new ByteWritable((byte) in.getLong());
      case SHORT: return in -> new ShortWritable((short) in.getLong());
      case INT: return in -> new IntWritable((int) in.getLong());
      case LONG: return in -> new LongWritable(in.getLong());
      case FLOAT: return in -> new FloatWritable((float) in.getDouble());
      case DOUBLE: return in -> new DoubleWritable(in.getDouble());
      case DECIMAL: return in -> decimal(in, ((DecimalTypeInfo) type).scale());
      case STRING: return Primitives::text;
      case CHAR: return in -> new HiveCharWritable(new HiveChar(Values.string(in), ((CharTypeInfo) type).getLength()));
      case VARCHAR: return in -> new HiveVarcharWritable(new HiveVarchar(Values.string(in), ((VarcharTypeInfo) type).getLength()));
      case BINARY: return in -> new BytesWritable(Values.bytes(in));
      case DATE: return in -> new DateWritableV2((int) in.getLong());
      case TIMESTAMP: return in -> new TimestampWritableV2(Timestamp.ofEpochSecond(in.getLong(), (int) in.getLong()));
      case TIMESTAMPLOCALTZ:
        return in -> new TimestampLocalTZWritable(
            new TimestampTZ(in.getLong(), (int) in.getLong(), ((TimestampLocalTZTypeInfo) type).timeZone()));
      case INTERVAL_YEAR_MONTH: return in -> new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) in.getLong()));
      case INTERVAL_DAY_TIME: return in -> new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(in.getLong(), (int) in.getLong()));
      default: return in -> null;
    }
  }

  private static Text text(ByteBuffer in) {
    int size = in.getInt();
    Text text = new Text();
    text.set(in.array(), in.arrayOffset() + in.position(), size);
    in.position(in.position() + size);
    return text;
  }

  private static HiveDecimalWritable decimal(ByteBuffer in, int scale) {
    BigInteger unscaled = new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(in.getLong()).putLong(in.getLong()).array());
    return new HiveDecimalWritable(HiveDecimal.create(new BigDecimal(unscaled, scale)));
  }

  static Values.Writer writer(PrimitiveObjectInspector inspector) {
    switch (inspector.getPrimitiveCategory()) {
      case VOID: return (value, out) -> out.flag(false);
      case DECIMAL: return (value, out) -> write(((HiveDecimalObjectInspector) inspector).getPrimitiveJavaObject(value), inspector, out);
      default:
        Values.Writer content = contentWriter(inspector);
        return (value, out) -> {
          out.flag(true);
          content.write(value, out);
        };
    }
  }

  private static Values.Writer contentWriter(PrimitiveObjectInspector inspector) {
    switch (inspector.getPrimitiveCategory()) {
      case BOOLEAN: return (value, out) -> out.flag(((BooleanObjectInspector) inspector).get(value));
      case BYTE: case SHORT: case INT: case LONG:
        return (value, out) -> out.word(PrimitiveObjectInspectorUtils.getLong(value, inspector));
      case FLOAT: return (value, out) -> out.word(Double.doubleToRawLongBits(((FloatObjectInspector) inspector).get(value)));
      case DOUBLE: return (value, out) -> out.word(Double.doubleToRawLongBits(((DoubleObjectInspector) inspector).get(value)));
      case BINARY:
        return (value, out) -> {
          BytesWritable bytes = ((BinaryObjectInspector) inspector).getPrimitiveWritableObject(value);
          out.bytes(bytes.getBytes(), bytes.getLength());
        };
      case DATE: return (value, out) -> out.word(((DateObjectInspector) inspector).getPrimitiveWritableObject(value).getDays());
      case TIMESTAMP:
        return (value, out) -> {
          Timestamp time = ((TimestampObjectInspector) inspector).getPrimitiveJavaObject(value);
          out.words(time.toEpochSecond(), time.getNanos());
        };
      case TIMESTAMPLOCALTZ:
        return (value, out) -> {
          Instant time = ((TimestampLocalTZObjectInspector) inspector).getPrimitiveJavaObject(value).getZonedDateTime().toInstant();
          out.words(time.getEpochSecond(), time.getNano());
        };
      case INTERVAL_YEAR_MONTH:
        return (value, out) -> out.word(((HiveIntervalYearMonthObjectInspector) inspector).getPrimitiveJavaObject(value).getTotalMonths());
      case INTERVAL_DAY_TIME:
        return (value, out) -> {
          HiveIntervalDayTime span = ((HiveIntervalDayTimeObjectInspector) inspector).getPrimitiveJavaObject(value);
          out.words(span.getTotalSeconds() + Math.floorDiv(span.getNanos(), NANOS_PER_SECOND), Math.floorMod(span.getNanos(), NANOS_PER_SECOND));
        };
      default:
        return (value, out) -> {
          if (value instanceof Text) {
            out.bytes(((Text) value).getBytes(), ((Text) value).getLength());
          } else {
            out.string(inspector.getPrimitiveJavaObject(value).toString());
          }
        };
    }
  }

  /** A decimal that its type cannot hold is NULL. */
  private static void write(HiveDecimal value, PrimitiveObjectInspector inspector, Output out) {
    HiveDecimal fitted = HiveDecimal.enforcePrecisionScale(value, inspector.precision(), inspector.scale());
    out.flag(fitted != null);
    if (fitted != null) {
      BigInteger unscaled = fitted.bigDecimalValue().setScale(inspector.scale()).unscaledValue();
      out.words(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
    }
  }
}
