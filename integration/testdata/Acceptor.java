import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.Collections;
import javax.security.sasl.*;
import org.apache.hive.service.rpc.thrift.*;
import org.apache.thrift.server.*;
import org.apache.thrift.transport.*;

/** Takes Kerberos logins at a port through the classes that Hive uses, and refuses each session with what it saw. */
public class Acceptor {
  public static void main(String[] args) throws Exception {
    String[] caller = new String[1];
    TSaslServerTransport.Factory sasl = new TSaslServerTransport.Factory(
        "GSSAPI", "hive", "localhost", Collections.singletonMap(Sasl.QOP, "auth,auth-int,auth-conf"), callbacks -> {
          AuthorizeCallback login = (AuthorizeCallback) callbacks[0];
          caller[0] = login.getAuthenticationID();
          login.setAuthorized(true);
        });
    Object service = Proxy.newProxyInstance(Acceptor.class.getClassLoader(), new Class<?>[] {TCLIService.Iface.class}, (self, method, request) -> {
      TStatus status = new TStatus(TStatusCode.ERROR_STATUS);
      status.setErrorMessage("Java saw " + caller[0]);
      return new TOpenSessionResp(status, TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10);
    });
    new TThreadPoolServer(new TThreadPoolServer.Args(new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0]))))
        .transportFactory(sasl).processor(new TCLIService.Processor<>((TCLIService.Iface) service))).serve();
  }
}
