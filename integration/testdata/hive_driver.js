// Argument: the port of a server that has trips. Prints what hive-driver sees by each transport.
const hive = require("hive-driver");
const { TCLIService, TCLIService_types: types } = hive.thrift;
const utils = new hive.HiveUtils(types);

async function rows(started) {
  const operation = await started;
  await utils.waitUntilReady(operation);
  await utils.fetchAll(operation);
  await operation.close();
  return utils.getResult(operation).getValue();
}

async function main() {
  const login = { username: "ann", password: "x" };
  const ways = {
    NOSASL: [new hive.connections.TcpConnection(), new hive.auth.NoSaslAuthentication()],
    SASL: [new hive.connections.TcpConnection(), new hive.auth.PlainTcpAuthentication(login)],
    HTTP: [new hive.connections.HttpConnection(), new hive.auth.PlainHttpAuthentication(login)],
  };
  for (const [way, providers] of Object.entries(ways)) {
    const address = { host: "127.0.0.1", port: Number(process.argv[2]), options: { path: "/cliservice" } };
    const client = await new hive.HiveClient(TCLIService, types).connect(address, ...providers);
    const session = await client.openSession({ client_protocol: types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10 });
    const trips = await rows(session.executeStatement("select * from trips order by id", { runAsync: true }));
    console.log(`${way}:`, trips.length, JSON.stringify(trips.at(-1)));
    console.log(JSON.stringify(await rows(session.executeStatement("select 5L n, true b, array(1) a, map('k', 2) m, named_struct('x', 3) s"))));
    console.log((await rows(session.getColumns({ schemaName: "default", tableName: "trips" }))).map((c) => c.COLUMN_NAME).join());
    await rows(session.executeStatement("select * from nope")).catch((error) => console.log(error.message));
    await session.close();
    client.close();
  }
}
main();
