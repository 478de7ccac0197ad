import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;

/**
 * Serves Skep's requests, a thread for each channel. Channel i reads descriptor 3 + 2i and writes the next.
 * A message is its size and its bytes; a reply starts with whether the request succeeded.
 */
public final class Worker {
  private enum Op { DESCRIBE, OPEN, CALL, FINISH, RESET, COMPILE }

  private static final int KEPT_LOADERS = 16;
  private static final int SHOWN_FRAMES = 5;

  /** By class path, the least recently used first. Each session has its own copies of its jars. */
  private static final Map<List<String>, URLClassLoader> LOADERS = new LinkedHashMap<>(KEPT_LOADERS, 1, true);
  private static final List<Instance> INSTANCES = new ArrayList<>();

  private Worker() {}

  public static void main(String[] args) throws IOException {
    for (int channel = 0; channel < Integer.parseInt(args[0]); channel++) {
      DataInputStream requests = new DataInputStream(new FileInputStream("/dev/fd/" + (3 + 2 * channel)));
      OutputStream replies = new FileOutputStream("/dev/fd/" + (4 + 2 * channel));
      new Thread(() -> {
        try {
          serve(requests, replies);
        } catch (IOException closed) {
          // The server has let go of this worker.
        } catch (Throwable fault) {
          fault.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
      }).start();
    }
  }

  private static void serve(DataInputStream requests, OutputStream replies) throws IOException {
    byte[] bytes = new byte[0];
    Output reply = new Output();
    while (true) {
      int size = Integer.reverseBytes(requests.readInt());
      if (bytes.length < size) {
        bytes = new byte[size + size / 4];
      }
      requests.readFully(bytes, 0, size);
      try {
        reply.start(true);
        handle(ByteBuffer.wrap(bytes, 0, size).order(ByteOrder.LITTLE_ENDIAN), reply);
      } catch (Exception | LinkageError | StackOverflowError | AssertionError thrown) {
        reply.start(false);
        explain(thrown, reply);
      }
      reply.send(replies);
    }
  }

  private static void handle(ByteBuffer request, Output reply) throws Exception {
    switch (Op.values()[request.get()]) {
      case DESCRIBE:
        Functions.describe(loader(request).loadClass(Values.string(request)), reply);
        break;
      case OPEN:
        Instance opened = Functions.open(loader(request).loadClass(Values.string(request)), request);
        synchronized (INSTANCES) {
          reply.count(INSTANCES.size());
          INSTANCES.add(opened);
        }
        reply.string(opened.resultType());
        break;
      case CALL:
        call(instance(request), request, reply);
        break;
      case FINISH:
        instance(request).finish(reply);
        break;
      case RESET:
        reset();
        break;
      default:
        compileGroovy(loader(request), new File(Values.string(request)));
    }
  }

  /** Also makes it the thread's loader, by which Hive finds classes. */
  private static ClassLoader loader(ByteBuffer request) throws IOException {
    String[] path = new String[request.getInt()];
    URL[] urls = new URL[path.length];
    for (int i = 0; i < path.length; i++) {
      path[i] = Values.string(request);
      urls[i] = new File(path[i]).toURI().toURL();
    }
    synchronized (LOADERS) {
      ClassLoader loader = LOADERS.computeIfAbsent(Arrays.asList(path), key -> new URLClassLoader(urls));
      Thread.currentThread().setContextClassLoader(loader);
      return loader;
    }
  }

  private static Instance instance(ByteBuffer request) {
    synchronized (INSTANCES) {
      Instance instance = INSTANCES.get(request.getInt());
      Thread.currentThread().setContextClassLoader(instance.loader);
      return instance;
    }
  }

  private static void call(Instance instance, ByteBuffer request, Output reply) throws Exception {
    int rows = request.getInt();
    ByteBuffer[] columns = new ByteBuffer[request.getInt()];
    for (int i = 0; i < columns.length; i++) {
      int size = request.getInt();
      columns[i] = request.slice().order(ByteOrder.LITTLE_ENDIAN);
      request.position(request.position() + size);
    }
    synchronized (instance) { // Its last batch may have run on another thread.
      for (int row = 0; row < rows; row++) {
        instance.row(columns, reply);
      }
    }
  }

  private static void reset() throws IOException {
    synchronized (INSTANCES) {
      for (Instance instance : INSTANCES) {
        instance.close();
      }
      INSTANCES.clear();
    }
    synchronized (LOADERS) {
      while (LOADERS.size() > KEPT_LOADERS) {
        LOADERS.remove(LOADERS.keySet().iterator().next()).close();
      }
    }
  }

  /** Goes by reflection, so that only those who use COMPILE need Groovy's jar. */
  private static void compileGroovy(ClassLoader loader, File source) throws Exception {
    Class<?> settings = Class.forName("org.codehaus.groovy.control.CompilerConfiguration");
    Class<?> groovyLoader = Class.forName("groovy.lang.GroovyClassLoader");
    Class<?> units = Class.forName("org.codehaus.groovy.control.CompilationUnit");
    Object configuration = settings.getConstructor().newInstance();
    settings.getMethod("setTargetDirectory", File.class).invoke(configuration, source.getParentFile());
    Object unit = units.getConstructor(settings, java.security.CodeSource.class, groovyLoader)
        .newInstance(configuration, null, groovyLoader.getConstructor(ClassLoader.class).newInstance(loader));
    units.getMethod("addSource", File.class).invoke(unit, source);
    units.getMethod("compile").invoke(unit);
  }

  /** Writes Hive's code for a refusal of arguments or else 0, the argument at fault, and the text. */
  private static void explain(Throwable thrown, Output reply) {
    boolean ofType = thrown instanceof UDFArgumentTypeException;
    boolean refusal = thrown instanceof UDFArgumentException;
    reply.count(ofType ? 10016 : thrown instanceof UDFArgumentLengthException ? 10015 : refusal ? 10014 : 0);
    reply.count(ofType ? ((UDFArgumentTypeException) thrown).getArgumentId() : -1);
    if (refusal) {
      reply.string(String.valueOf(thrown.getMessage()));
      return;
    }
    Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
    StringBuilder text = new StringBuilder(cause.toString());
    for (int depth = 0; cause.getCause() != null && depth < 10; depth++) {
      cause = cause.getCause();
      if (!(cause instanceof InvocationTargetException) && text.indexOf(cause.toString()) < 0) {
        text.append(", caused by ").append(cause);
      }
    }
    StackTraceElement[] frames = cause instanceof ClassNotFoundException ? new StackTraceElement[0] : cause.getStackTrace();
    for (int i = 0; i < Math.min(frames.length, SHOWN_FRAMES); i++) {
      text.append("\n\tat ").append(frames[i]);
    }
    reply.string(text.toString());
  }
}
