import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** A reply, which grows as it is written. */
final class Output {
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);

  void start(boolean succeeded) {
    buffer.clear();
    count(0);
    flag(succeeded);
  }

  void send(OutputStream to) throws IOException {
    setCount(0, buffer.position() - Integer.BYTES);
    to.write(buffer.array(), 0, buffer.position());
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int size = Math.toIntExact(Math.max(2L * buffer.capacity(), (long) buffer.position() + bytes));
      buffer = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).put(buffer.array(), 0, buffer.position());
    }
    return buffer;
  }

  void flag(boolean value) {
    room(1).put((byte) (value ? 1 : 0));
  }

  /** Returns the count's place, for setCount. */
  int count(int value) {
    return room(Integer.BYTES).putInt(value).position() - Integer.BYTES;
  }

  void setCount(int place, int value) {
    buffer.putInt(place, value);
  }

  void word(long value) {
    room(Long.BYTES).putLong(value);
  }

  void words(long first, long second) {
    word(first);
    word(second);
  }

  void bytes(byte[] bytes, int length) {
    count(length);
    room(length).put(bytes, 0, length);
  }

  void string(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    bytes(bytes, bytes.length);
  }
}
