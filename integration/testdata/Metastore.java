import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.*;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;

/** Works on a metastore with Hive 4's client, starting from the table default.model: Metastore URL. */
public class Metastore {
  public static void main(String[] args) throws Exception {
    Configuration conf = MetastoreConf.newMetastoreConf();
    MetastoreConf.setVar(conf, MetastoreConf.ConfVars.THRIFT_URIS, args[0]);
    try (HiveMetaStoreClient c = new HiveMetaStoreClient(conf)) {
      c.createDatabase(new Database("shop", "A shop", null, null));
      System.out.println(c.getAllDatabases() + " " + c.getDatabase("shop").getDescription());

      Table t = c.getTable("default", "model");
      System.out.println(t.getSd().getSkewedInfo().getSkewedColValues());
      t.setDbName("shop");
      t.setTableName("sales");
      t.unsetId();
      t.getSd().unsetLocation();
      t.getSd().getSkewedInfo().putToSkewedColValueLocationMaps(Arrays.asList("1"), "somewhere");
      List<SQLPrimaryKey> key = new ArrayList<>(Arrays.asList(new SQLPrimaryKey("shop", "sales", "n", 1, "pk", false, false, true)));
      c.createTableWithConstraints(t, key, null, null, null, null, null);
      t = c.getTable("shop", "sales");
      System.out.println(t.getSd().getSkewedInfo().getSkewedColValueLocationMaps() + " " + c.getFields("shop", "sales").size());
      System.out.println(c.getPrimaryKeys(new PrimaryKeysRequest("shop", "sales")).get(0).getPk_name());

      List<Partition> partitions = new ArrayList<>();
      for (String day : Arrays.asList("2024-01-01", "2024-01-02", "2024-02-01")) {
        StorageDescriptor sd = t.getSd().deepCopy();
        sd.unsetLocation();
        partitions.add(new Partition(Arrays.asList(day), "shop", "sales", 0, 0, sd, new HashMap<>()));
      }
      System.out.println(c.add_partitions(partitions, false, true).size());
      System.out.println(c.listPartitionsByFilter("shop", "sales", "day between 2024-01-02 and '2024-03-01'", (short) -1).size());
      System.out.println(c.listPartitionSpecsByFilter("shop", "sales", "day < '2024-01-02'", -1).size());
      Partition p = c.getPartition("shop", "sales", "day=2024-01-01");
      p.putToParameters("checked", "yes");
      c.alter_partitions("shop", "sales", Arrays.asList(p));
      p.setValues(Arrays.asList("2023-12-31"));
      c.renamePartition("shop", "sales", Arrays.asList("2024-01-01"), p);
      c.dropPartition("shop", "sales", Arrays.asList("2024-02-01"), true);
      System.out.println(c.listPartitionNames("shop", "sales", (short) -1));
      System.out.println(c.listPartitions("shop", "sales", (short) 1).get(0).getParameters().get("checked"));

      DecimalColumnStatsData price = c.getPartitionColumnStatistics("default", "model", Arrays.asList("day=2024-01-01"), Arrays.asList("price"), "hive")
          .get("day=2024-01-01").get(0).getStatsData().getDecimalStats();
      System.out.println(new java.math.BigDecimal(new java.math.BigInteger(price.getLowValue().getUnscaled()), price.getLowValue().getScale()));

      t.putToParameters("metadata_location", "first");
      c.alter_table("shop", "sales", t);
      for (String next : Arrays.asList("second", "third")) {
        t.putToParameters("metadata_location", next);
        EnvironmentContext expecting = new EnvironmentContext();
        expecting.putToProperties("expected_parameter_key", "metadata_location");
        expecting.putToProperties("expected_parameter_value", "first");
        try {
          c.alter_table_with_environmentContext("shop", "sales", t, expecting);
        } catch (MetaException e) {
          System.out.println(e.getMessage());
        }
      }
      System.out.println(c.listTableNamesByFilter("shop", "hive_filter_field_params__metadata_location like \"sec.*\"", (short) -1));

      c.createFunction(new Function("f", "shop", "a.B", "ann", PrincipalType.USER, 0, FunctionType.JAVA, new ArrayList<>()));
      System.out.println(c.getFunction("shop", "f").getClassName());
      c.truncateTable("default", "model", null);
      c.dropTable("shop", "sales");
      c.dropDatabase("shop", true, false, true);
      System.out.println(c.getAllDatabases() + " " + c.tableExists("shop", "sales"));
    }
  }
}
