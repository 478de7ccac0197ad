// Package hdfs is a cluster of the Hadoop file system, reached as its core-site.xml and hdfs-site.xml say.
package hdfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	api "github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = time.Minute
	// clientLife is shorter than that of the tickets and keys which a client holds and never renews.
	clientLife = 30 * time.Minute
	// patience is how long a call is tried again while no name node answers, and failoverPatience while one of
	// several may be about to take over.
	patience         = 2 * time.Second
	failoverPatience = 30 * time.Second
)

// A Cluster is a warehouse.Store.
type Cluster struct {
	options    api.ClientOptions
	properties map[string]string
	umask      fs.FileMode
	ctx        context.Context // ends when the cluster is closed
	cancel     context.CancelFunc

	mu      sync.Mutex
	current *client
}

// A client is a connection to the active name node. One that is replaced lives until its files are closed.
type client struct {
	*api.Client
	defaults api.ServerDefaults
	since    time.Time
	users    sync.WaitGroup
	logOut   func()
}

// New returns the cluster that has a name service's name or a name node's address.
func New(authority string, properties map[string]string) (*Cluster, error) {
	conf := hadoopconf.HadoopConf(properties)
	c := &Cluster{options: api.ClientOptionsFromConf(conf), properties: properties}
	if c.options.Addresses = conf.NamenodesForNameservice(authority); c.options.Addresses == nil {
		if _, _, err := net.SplitHostPort(authority); err != nil {
			authority += ":8020"
		}
		c.options.Addresses = []string{authority}
	}
	umask, err := strconv.ParseUint(cmp.Or(properties["fs.permissions.umask-mode"], "022"), 8, 9)
	if err != nil {
		return nil, fmt.Errorf("fs.permissions.umask-mode must be octal: %w", err)
	}
	if c.options.User = os.Getenv("HADOOP_USER_NAME"); c.options.User == "" && c.options.KerberosClient == nil {
		account, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("set HADOOP_USER_NAME: %w", err)
		}
		c.options.User = account.Username
	}
	c.umask = fs.FileMode(umask)
	c.options.NamenodeDialFunc, c.options.DatanodeDialFunc, c.options.DatanodeRecovery = c.dial, c.dial, true
	c.options.NamenodeReadTimeout, c.options.NamenodeWriteTimeout = answerTimeout, answerTimeout
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c, nil
}

// dial returns a connection that ends with the cluster.
func (c *Cluster) dial(_ context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(c.ctx, network, address)
	if err != nil {
		return nil, err
	}
	// The library sets a deadline only once it has shaken hands with a data node.
	return &connection{conn, context.AfterFunc(c.ctx, func() { _ = conn.Close() })}, conn.SetDeadline(time.Now().Add(answerTimeout))
}

type connection struct {
	net.Conn
	forget func() bool
}

func (c *connection) Close() error {
	c.forget()
	return c.Conn.Close()
}

// acquire returns the current client, whose users the caller has joined.
func (c *Cluster) acquire() (*client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil && time.Since(c.current.since) > clientLife {
		c.retireLocked(c.current)
	}
	if c.current == nil {
		var err error
		if c.current, err = c.connect(); err != nil {
			return nil, err
		}
	}
	c.current.users.Add(1)
	return c.current, nil
}

func (c *Cluster) connect() (_ *client, err error) {
	options, made := c.options, &client{since: time.Now(), logOut: func() {}}
	if options.KerberosClient != nil {
		if options.KerberosClient, err = logIn(c.properties); err != nil {
			return nil, refusal("cannot log in to Kerberos for HDFS: " + err.Error()) // A missing keytab is no missing table.
		}
		made.logOut = options.KerberosClient.Destroy
	}
	if made.Client, err = api.NewClient(options); err != nil {
		made.logOut()
		return nil, err
	}
	// The library keeps the answer, without a lock.
	if made.defaults, err = made.ServerDefaults(); err != nil {
		made.close()
		return nil, err
	}
	return made, nil
}

func (c *client) close() {
	c.users.Wait()
	_ = c.Close() // All that was written has been acknowledged.
	c.logOut()
}

func (c *Cluster) retireLocked(old *client) {
	if old != nil && c.current == old {
		c.current = nil
		go old.close()
	}
}

// Close makes the requests that are under way fail.
func (c *Cluster) Close() error {
	c.cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retireLocked(c.current)
	return nil
}

// call runs do until a name node answers it. A change that is made twice fails the second time.
func (c *Cluster) call(do func(*client) error) error {
	deadline := time.Now().Add(patience)
	if len(c.options.Addresses) > 1 {
		deadline = time.Now().Add(failoverPatience)
	}
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		used, err := c.acquire()
		if err == nil {
			err = do(used)
			used.users.Done()
		}
		if err = translate(err); err == nil || isFinal(err) || time.Now().After(deadline) {
			return err
		}
		c.mu.Lock()
		c.retireLocked(used)
		c.mu.Unlock()
		select {
		case <-time.After(pause):
		case <-c.ctx.Done():
			return err
		}
	}
}

var errReplaced = errors.New("the file has been replaced since it was listed")

// A refusal is an exception of the name node's, without its stack.
type refusal string

func (r refusal) Error() string { return string(r) }

// translate leaves out the path, which the warehouse adds in full.
func translate(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	var exception api.Error
	if !errors.As(err, &exception) {
		return err
	}
	class := exception.Exception()[strings.LastIndexByte(exception.Exception(), '.')+1:]
	message, _, _ := strings.Cut(exception.Message(), "\n")
	switch class {
	case "FileNotFoundException":
		return fs.ErrNotExist
	case "AccessControlException":
		return fs.ErrPermission
	case "ParentNotDirectoryException":
		return syscall.ENOTDIR
	case "RetriableException", "StandbyException":
		return errors.New(message)
	}
	return refusal(class + ": " + message)
}

func isFinal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	for _, answer := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, syscall.ENOTDIR, errReplaced} {
		refused = refused || errors.Is(err, answer)
	}
	return refused
}
