"""Arguments: a port and its QOP. Logs in with MIT's library, by SASL and by SPNEGO, and prints whom the server sees."""

import sys

import kerberos
from pyhive import hive
from thrift.transport.THttpClient import THttpClient
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TSaslClientTransport


def user(connection: hive.Connection) -> str:
    with connection:
        cursor = connection.cursor()
        cursor.execute("select current_user(), repeat('x', 300000)")
        name, padding = cursor.fetchone()
        return name if padding == "x" * 300000 else "garbled"


class NegotiatingClient(THttpClient):
    def flush(self) -> None:
        _, context = kerberos.authGSSClientInit("HTTP@localhost", mech_oid=kerberos.GSS_MECH_OID_SPNEGO)
        kerberos.authGSSClientStep(context, "")
        self.setCustomHeaders({"Authorization": "Negotiate " + kerberos.authGSSClientResponse(context)})
        super().flush()
        proof = self.headers["WWW-Authenticate"].removeprefix("Negotiate ")
        assert kerberos.authGSSClientStep(context, proof) == kerberos.AUTH_GSS_COMPLETE


port = int(sys.argv[1])
if sys.argv[2] == "auth":
    print("SASL", user(hive.connect("localhost", port, auth="KERBEROS", kerberos_service_name="hive")))
else:  # PyHive's own transport cannot protect frames with pure-sasl.
    print("SASL", user(hive.connect(thrift_transport=TSaslClientTransport(TSocket("localhost", port), "localhost", "hive"))))
print("SPNEGO", user(hive.connect(thrift_transport=NegotiatingClient(f"http://localhost:{port}/cliservice"))))
