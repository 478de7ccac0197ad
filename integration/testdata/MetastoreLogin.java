import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.hadoop.hive.metastore.utils.SecurityUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** Prints who owns a database made by Kerberos, and one made with a delegation token for bob: MetastoreLogin URL. */
public class MetastoreLogin {
  public static void main(String[] args) throws Exception {
    Configuration conf = MetastoreConf.newMetastoreConf();
    conf.set("hadoop.security.authentication", "kerberos");
    MetastoreConf.setVar(conf, ConfVars.THRIFT_URIS, args[0]);
    MetastoreConf.setBoolVar(conf, ConfVars.USE_THRIFT_SASL, true);
    MetastoreConf.setVar(conf, ConfVars.KERBEROS_PRINCIPAL, "hive/localhost@EXAMPLE.COM");
    UserGroupInformation.setConfiguration(conf);
    HiveMetaStoreClient ann = new HiveMetaStoreClient(conf);
    System.out.println(ownerOfNew(ann, "first"));

    String token = ann.getDelegationToken("bob", "ann");
    UserGroupInformation job = UserGroupInformation.createRemoteUser("job");
    SecurityUtils.setTokenStr(job, token, "metastore");
    MetastoreConf.setVar(conf, ConfVars.TOKEN_SIGNATURE, "metastore");
    System.out.println(job.doAs((PrivilegedExceptionAction<String>) () -> ownerOfNew(new HiveMetaStoreClient(conf), "second")));
    System.out.println(ann.renewDelegationToken(token) > System.currentTimeMillis());
    ann.cancelDelegationToken(token);
    System.out.println(ann.getAllDatabases());
  }

  static String ownerOfNew(HiveMetaStoreClient c, String name) throws Exception {
    c.createDatabase(new Database(name, null, null, null));
    return c.getDatabase(name).getOwnerName();
  }
}
