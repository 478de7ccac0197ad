import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

/** Converts between the values on a channel, which wire.go describes, and Hive's objects. */
final class Values {
  /** Gives Hive's standard writable object. */
  interface Reader {
    Object read(ByteBuffer in);
  }

  interface Writer {
    void write(Object value, Output out);
  }

  private Values() {}

  static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  static String string(ByteBuffer in) {
    return new String(bytes(in), StandardCharsets.UTF_8);
  }

  static Reader reader(TypeInfo type) {
    Reader present = type instanceof PrimitiveTypeInfo ? Primitives.reader((PrimitiveTypeInfo) type) : complexReader(type);
    return in -> in.get() == 0 ? null : present.read(in);
  }

  private static Reader complexReader(TypeInfo type) {
    switch (type.getCategory()) {
      case LIST:
        Reader item = reader(((ListTypeInfo) type).getListElementTypeInfo());
        return in -> {
          List<Object> items = new ArrayList<>();
          for (int left = in.getInt(); left > 0; left--) {
            items.add(item.read(in));
          }
          return items;
        };
      case MAP:
        Reader key = reader(((MapTypeInfo) type).getMapKeyTypeInfo());
        Reader value = reader(((MapTypeInfo) type).getMapValueTypeInfo());
        return in -> {
          Map<Object, Object> entries = new LinkedHashMap<>();
          for (int left = in.getInt(); left > 0; left--) {
            entries.put(key.read(in), value.read(in));
          }
          return entries;
        };
      case STRUCT:
        Reader[] fields = readers(((StructTypeInfo) type).getAllStructFieldTypeInfos());
        return in -> {
          List<Object> struct = new ArrayList<>(fields.length);
          for (Reader field : fields) {
            struct.add(field.read(in));
          }
          return struct;
        };
      default:
        Reader[] alternatives = readers(((UnionTypeInfo) type).getAllUnionObjectTypeInfos());
        return in -> {
          byte tag = (byte) in.getLong();
          return new StandardUnionObjectInspector.StandardUnion(tag, alternatives[tag].read(in));
        };
    }
  }

  private static Reader[] readers(List<TypeInfo> types) {
    return types.stream().map(Values::reader).toArray(Reader[]::new);
  }

  static Writer writer(ObjectInspector inspector) {
    Writer present = inspector instanceof PrimitiveObjectInspector
        ? Primitives.writer((PrimitiveObjectInspector) inspector) : complexWriter(inspector);
    return (value, out) -> {
      if (value == null) {
        out.flag(false);
      } else {
        present.write(value, out);
      }
    };
  }

  private static Writer complexWriter(ObjectInspector inspector) {
    switch (inspector.getCategory()) {
      case LIST:
        return listWriter((ListObjectInspector) inspector);
      case MAP:
        return mapWriter((MapObjectInspector) inspector);
      case STRUCT:
        return structWriter((StructObjectInspector) inspector);
      default:
        UnionObjectInspector unions = (UnionObjectInspector) inspector;
        Writer[] alternatives = unions.getObjectInspectors().stream().map(Values::writer).toArray(Writer[]::new);
        return (union, out) -> {
          out.flag(true);
          out.word(unions.getTag(union));
          alternatives[unions.getTag(union)].write(unions.getField(union), out);
        };
    }
  }

  private static Writer listWriter(ListObjectInspector lists) {
    Writer item = writer(lists.getListElementObjectInspector());
    return (list, out) -> {
      List<?> items = lists.getList(list);
      out.flag(true);
      out.count(items.size());
      items.forEach(each -> item.write(each, out));
    };
  }

  private static Writer mapWriter(MapObjectInspector maps) {
    Writer key = writer(maps.getMapKeyObjectInspector());
    Writer value = writer(maps.getMapValueObjectInspector());
    return (map, out) -> {
      Map<?, ?> entries = maps.getMap(map);
      out.flag(true);
      out.count(entries.size());
      entries.forEach((k, v) -> {
        key.write(k, out);
        value.write(v, out);
      });
    };
  }

  private static Writer structWriter(StructObjectInspector structs) {
    List<? extends StructField> fields = structs.getAllStructFieldRefs();
    Writer[] writers = fields.stream().map(field -> writer(field.getFieldObjectInspector())).toArray(Writer[]::new);
    return (struct, out) -> {
      out.flag(true);
      for (int i = 0; i < writers.length; i++) {
        writers[i].write(structs.getStructFieldData(struct, fields.get(i)), out);
      }
    };
  }
}
