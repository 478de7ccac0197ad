package storetest

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse/hdfs"
)

// HDFSOptions say what kind of cluster to start.
type HDFSOptions struct {
	// Standby adds a second name node, and gives the cluster a name service.
	Standby bool
	// KerberosConfig is the krb5.conf of a realm, EXAMPLE.COM. Keytab holds its hive/localhost and HTTP/localhost.
	KerberosConfig, Keytab string
	// Properties are laid over those of servers and clients.
	Properties map[string]string
}

// A Cluster is HDFS with one data node.
type Cluster struct {
	Server
	java []string
}

const (
	nameNode    = "org.apache.hadoop.hdfs.server.namenode.NameNode"
	nameService = "lake"
)

// StartHDFS starts a cluster in a folder, from the jars of Hadoop that Hive depends on.
func StartHDFS(dir string, options HDFSOptions) (*Cluster, error) {
	jars, err := script("peers/hive", "classpath")
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(2)
	if err != nil {
		return nil, err
	}
	lib := filepath.Dir(jars[strings.LastIndexByte(jars, ':')+1:])
	c := &Cluster{Server: Server{Address: "localhost:" + ports[0], dir: dir, processes: map[string]*process{}}}
	c.java = []string{
		filepath.Join(lib, "..", "jdk8", "bin", "java"), "-Xmx512m", "-Xverify:none", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true",
		"-Djava.io.tmpdir=" + dir, "-Djava.security.krb5.conf=" + options.KerberosConfig, "-cp", dir + ":" + lib + "/*",
	}
	c.configure(options, ports[1])
	if options.Keytab != "" { // Hadoop's tools need a ticket.
		login := exec.Command("kinit", "-c", filepath.Join(dir, "tickets"), "-kt", options.Keytab, "hive/localhost")
		login.Env = append(os.Environ(), "KRB5_CONFIG="+options.KerberosConfig)
		if out, err := login.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("kinit: %w: %s", err, out)
		}
	}
	if err = c.launch(options.Standby); err != nil {
		c.Stop()
	}
	return c, err
}

func (c *Cluster) configure(options HDFSOptions, standbyPort string) {
	c.URL, c.Properties = "hdfs://"+c.Address, map[string]string{}
	if options.Standby {
		c.URL, c.Properties = "hdfs://"+nameService, map[string]string{
			"dfs.nameservices": nameService, "dfs.ha.namenodes." + nameService: "one,two",
			"dfs.namenode.rpc-address." + nameService + ".one": c.Address, "dfs.namenode.rpc-address." + nameService + ".two": "localhost:" + standbyPort,
		}
	}
	if options.Keytab != "" {
		maps.Copy(c.Properties, map[string]string{
			"hadoop.security.authentication": "kerberos", "dfs.namenode.kerberos.principal": "hive/localhost@EXAMPLE.COM",
			"hadoop.rpc.protection": "privacy", "dfs.data.transfer.protection": "privacy",
			"skep.hdfs.keytab": options.Keytab, "skep.hdfs.principal": "hive/localhost@EXAMPLE.COM",
		})
	}
	maps.Copy(c.Properties, options.Properties)
}

// site returns the configuration of the servers.
func (c *Cluster) site() string {
	properties := map[string]string{
		"fs.defaultFS": c.URL, "hadoop.tmp.dir": c.dir, "dfs.replication": "1", "dfs.heartbeat.interval": "1", "dfs.datanode.hostname": "localhost",
		"dfs.namenode.name.dir": "file://" + c.dir + "/name-${dfs.ha.namenode.id}", "dfs.ha.namenode.id": "one",
		"dfs.namenode.safemode.extension": "0", "dfs.namenode.fs-limits.min-block-size": "0", "dfs.namenode.resource.du.reserved": "0",
		"dfs.namenode.edits.noeditlogchannelflush": "true", "dfs.ha.standby.checkpoints": "false", "dfs.ha.log-roll.period": "-1",
		"hadoop.security.group.mapping": "org.apache.hadoop.security.NullGroupsMapping", "ipc.client.connect.max.retries": "1",
	}
	for _, key := range []string{
		"dfs.namenode.http-address", "dfs.datanode.address", "dfs.datanode.http.address", "dfs.datanode.ipc.address",
		"dfs.namenode.http-address." + nameService + ".one", "dfs.namenode.http-address." + nameService + ".two",
	} {
		properties[key] = "localhost:0"
	}
	if c.Properties["dfs.nameservices"] != "" {
		properties["dfs.namenode.shared.edits.dir"] = "file://" + c.dir + "/edits"
	}
	if keytab := c.Properties["skep.hdfs.keytab"]; keytab != "" {
		maps.Copy(properties, map[string]string{
			"dfs.namenode.keytab.file": keytab, "dfs.datanode.keytab.file": keytab, "dfs.datanode.kerberos.principal": "hive/localhost@EXAMPLE.COM",
			"dfs.web.authentication.kerberos.principal": "HTTP/localhost@EXAMPLE.COM", "dfs.web.authentication.kerberos.keytab": keytab,
			"dfs.block.access.token.enable": "true", "ignore.secure.ports.for.testing": "true",
		})
	}
	maps.Copy(properties, c.Properties)
	return Site(properties)
}

// Site returns the text of a file such as core-site.xml.
func Site(properties map[string]string) string {
	text := "<configuration>\n"
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		text += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>\n", key, properties[key])
	}
	return text + "</configuration>\n"
}

// Java returns a command that runs one of Hadoop's classes with the cluster's configuration.
func (c *Cluster) Java(class string, args ...string) *exec.Cmd {
	command := exec.Command(c.java[0], slices.Concat(c.java[1:], []string{class}, args)...)
	command.Env = append(os.Environ(), "KRB5CCNAME="+filepath.Join(c.dir, "tickets"))
	return command
}

func (c *Cluster) run(class string, args ...string) error {
	command := c.Java(class, args...)
	command.Dir = c.dir
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q: %w: %s", class, args, err, out[max(0, len(out)-4000):])
	}
	return nil
}

func (c *Cluster) launch(standby bool) error {
	if err := os.WriteFile(filepath.Join(c.dir, "core-site.xml"), []byte(c.site()), 0o600); err != nil {
		return err
	}
	// Hadoop's own defaults for HDFS would override core-site.xml.
	if err := os.Symlink("core-site.xml", filepath.Join(c.dir, "hdfs-site.xml")); err != nil {
		return err
	}
	for _, pages := range []string{"hdfs", "datanode", "static"} { // The servers need these, which are in no jar.
		if err := os.MkdirAll(filepath.Join(c.dir, "webapps", pages), 0o700); err != nil {
			return err
		}
	}
	if err := c.run(nameNode, "-format", "-force"); err != nil {
		return err
	}
	if standby {
		err := os.CopyFS(filepath.Join(c.dir, "name-two"), os.DirFS(filepath.Join(c.dir, "name-one")))
		if err = errors.Join(err, c.start("two", c.Java(nameNode, "-Ddfs.ha.namenode.id=two"))); err != nil {
			return err
		}
	}
	if err := errors.Join(c.start("one", c.Java(nameNode)), c.start("data", c.Java("org.apache.hadoop.hdfs.server.datanode.DataNode"))); err != nil {
		return err
	}
	if standby {
		if err := c.activate("one"); err != nil {
			return err
		}
	}
	return c.await(c.tryWriting)
}

func (c *Cluster) activate(id string) error {
	err := c.await(func() error {
		conn, err := net.Dial("tcp", c.Properties["dfs.namenode.rpc-address."+nameService+"."+id])
		if err != nil {
			return err
		}
		return conn.Close()
	})
	if err != nil {
		return err
	}
	return c.run("org.apache.hadoop.hdfs.tools.DFSHAAdmin", "-transitionToActive", "--forceactive", id)
}

func (c *Cluster) tryWriting() error {
	client, err := hdfs.New(strings.TrimPrefix(c.URL, "hdfs://"), c.Properties)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.RemoveAll("/ready"); err != nil {
		return err
	}
	file, err := client.Create("/ready")
	if err != nil {
		return err
	}
	_, err = file.Write([]byte("yes"))
	return errors.Join(err, file.Close())
}

// FailOver kills the active name node, and has the standby take over.
func (c *Cluster) FailOver() error {
	c.kill("one")
	return c.activate("two")
}
