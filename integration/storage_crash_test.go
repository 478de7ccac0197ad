//go:build integration

package integration

import (
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	hiveserver "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/warehouse/storetest"
)

// A relay stands between a server and a store, and can cut the line at any request.
type relay struct {
	store
	address string
	watcher atomic.Pointer[func(request string) bool]
}

// watch has each piece of a request shown to pass, and dropped with its connection unless that returns true.
func (r *relay) watch(pass func(request string) bool) { r.watcher.Store(&pass) }

func (s store) relay(t testing.TB) *relay {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { listener.Close() })
	r := &relay{store: s, address: listener.Addr().String()}
	r.watch(passAll)
	go func() {
		for from, err := listener.Accept(); err == nil; from, err = listener.Accept() {
			go r.serve(from)
		}
	}()
	return r
}

func passAll(string) bool  { return true }
func passNone(string) bool { return false }

func (r *relay) serve(from net.Conn) {
	defer from.Close()
	to, err := net.Dial("tcp", r.Address)
	if err != nil {
		return
	}
	defer to.Close()
	go func() { _, _ = io.Copy(from, to); from.Close() }()
	for piece := make([]byte, 64<<10); err == nil; {
		var n int
		if n, err = from.Read(piece); err != nil || !(*r.watcher.Load())(string(piece[:n])) {
			return
		}
		_, err = to.Write(piece[:n])
	}
}

// flags is that of the store, for a server that reaches it through the relay.
func (r *relay) flags(root string, more ...string) []string {
	if strings.HasPrefix(root, "hdfs:") {
		return r.store.flags(strings.Replace(root, r.Address, r.address, 1), more...)
	}
	return r.store.flags(root, append(more, "--hiveconf", "fs.s3a.endpoint=http://"+r.address, "--hiveconf", "fs.s3a.attempts.maximum=1")...)
}

// change matches a request by which S3 or a name node changes something.
var change = regexp.MustCompile(`^(PUT|POST|DELETE) /|\n.(rename2|mkdirs|delete|create)\x12`)

// atChange returns a watcher that calls act in place of the nth change, and then passes nothing.
func atChange(nth int64, act func()) (watcher func(string) bool, seen *atomic.Int64) {
	seen = &atomic.Int64{}
	return func(request string) bool {
		if change.MatchString(request) && seen.Add(1) == nth {
			act()
		}
		return seen.Load() < nth
	}, seen
}

// A crashScene is a statement, and what a query gives before and after it.
type crashScene struct{ setUp, statement, query, before, after string }

const twoPartitions = `create table t (a int) partitioned by (p int)
	insert into t values (1, 1), (2, 2)
	insert into t values (4, 1)`

var crashScenes = map[string]crashScene{
	"overwrite": {twoPartitions, "insert overwrite table t values (10, 1), (20, 2), (40, 3)", "select sum(a) from t", "7", "70"},
	"rename":    {twoPartitions, "alter table t rename to u", "select sum(a) from TABLE", "7", "7"},
	"drop":      {twoPartitions, "alter table t drop partition (p=1)", "select sum(a) from t", "7", "2"},
	"update": {
		"create transactional table t (a int) stored as orc\ninsert into t values (1), (2)",
		"update t set a = a * 10", "select sum(a) from t", "3", "30",
	},
}

// testCrashes kills a server at each change that a statement asks of the store, and starts it again.
func (s store) testCrashes(t *testing.T) {
	for name, scene := range crashScenes {
		t.Run(name, func(t *testing.T) {
			root := s.URL + "/crashes/" + name
			changes, before, after := s.rehearse(t, root, scene)
			var old atomic.Int64
			var trials sync.WaitGroup // They mostly wait, and so are more than t.Parallel allows.
			for nth := range changes {
				trials.Go(func() {
					t.Run(fmt.Sprint(nth+1), func(t *testing.T) {
						if !s.crash(t, fmt.Sprint(root, nth), scene, nth+1, before, after) {
							old.Add(1)
						}
					})
				})
			}
			trials.Wait()
			t.Logf("of %d kills, %d left the old table", changes, old.Load())
			if old.Load() == 0 || old.Load() == changes && name != "rename" {
				t.Error("all kills came on one side of the commit")
			}
		})
	}
}

// rehearse returns how many changes a scene's statement asks for, and the files before and after it.
func (s store) rehearse(t *testing.T, root string, scene crashScene) (changes int64, before, after []string) {
	link, files := s.relay(t), s.open(t, root)
	c := startServer(t, link.flags(root)...).connect(t, "ann", "x")
	c.play(t, scene.setUp)
	before = tree(t, files, "")
	watcher, seen := atChange(1<<30, nil)
	link.watch(watcher)
	c.play(t, scene.statement)
	return seen.Load(), before, tree(t, files, "")
}

// crash reports whether the statement took effect.
func (s store) crash(t *testing.T, root string, scene crashScene, nth int64, before, after []string) (committed bool) {
	link := s.relay(t)
	server := startServer(t, link.flags(root)...)
	c := connectExactly(t, server.port)
	c.query(t, strings.Split(scene.setUp, "\n")...)
	watcher, _ := atChange(nth, func() { _ = server.process.Process.Kill() })
	link.watch(watcher)
	c.runUntilKilled(t, server, scene.statement)

	link.watch(passAll)
	server.start(t, link.flags(root)...)
	again := server.connect(t, "ann", "x")
	table := strings.TrimSpace(again.query(t, "show tables"))
	got := strings.TrimSpace(again.query(t, strings.Replace(scene.query, "TABLE", table, 1)))
	want, wantFiles := scene.before, before
	if committed = got != scene.before || table != "t"; committed {
		want, wantFiles = scene.after, after
	}
	if got != want {
		t.Errorf("got %s, want %s or %s", got, scene.before, scene.after)
	}
	w := s.open(t, root)
	eventually(t, fmt.Sprintf("the files are %q", wantFiles), func() bool { return slices.Equal(tree(t, w, ""), wantFiles) })
	return committed
}

// runUntilKilled kills the server itself if the statement ends first, as when it repeats fewer requests than before.
func (c exactClient) runUntilKilled(t *testing.T, s *server, statement string) {
	op, err := c.Execute(t.Context(), statement)
	for status := (hiveserver.Status{}); err == nil && !status.Finished; {
		status, err = op.Poll()
	}
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

// holdAt has a relay keep the requests that match from the store, until release is called. It returns when start
// has led to one.
func (r *relay) holdAt(request string, start func()) (release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(reached) })
	r.watch(func(piece string) bool {
		if strings.Contains(piece, request) {
			arrive()
			<-released
		}
		return true
	})
	start()
	<-reached
	return func() { close(released) }
}

// testHang has the store stand still in a commit, and then in a read.
func (s store) testHang(t *testing.T) {
	link := s.relay(t)
	server := startServer(t, link.flags(s.URL+"/hang")...)
	c := server.connect(t, "ann", "x")
	c.play(t, "create table t (a int)")
	var writers sync.WaitGroup
	in := func(statement string) {
		session := server.connect(t, "ann", "x")
		writers.Go(func() {
			if _, err := session.try(t, statement); err != nil {
				t.Error(err)
			}
		})
	}
	release := link.holdAt("/t/000000_0?x-id=CopyObject", func() { in("insert into t values (1)") })
	in("insert into t values (2)")
	c.play(t, `
		create table here location 'file:FILES/here' as select 1 a
		create table there as select 1 a
		create table twin (a int) location 's3a://lake/hang/warehouse/t'`, "FILES", server.files)
	in("insert into twin values (4)")
	release()
	writers.Wait()
	c.play(t, "select sum(a) from t -> 7\nset hive.query.timeout.seconds=1")
	for _, request := range []string{"list-type=2", "x-id=GetObject"} {
		link.holdAt(request, func() { c.play(t, "select * from t where a > 0 order by a !! timed out") })()
	}
}

// testOutage takes the store away in the middle of a commit, before it and after it, and keeps it away over a restart.
func (s store) testOutage(t *testing.T) {
	for name, at := range map[string]struct {
		request, want string
	}{"before": {`^PUT /\S*/t/p%3D3/`, "7"}, "after": {`^PUT /\S*/t/p%3D2/`, "70"}} {
		t.Run(name, func(t *testing.T) {
			link, root := s.relay(t), s.URL+"/outage/"+name
			server := startServer(t, link.flags(root)...)
			c := server.connect(t, "ann", "x")
			c.play(t, twoPartitions+"\ncreate table here location 'file:FILES/here' as select 1 a", "FILES", server.files)
			link.watch(func(request string) bool {
				if regexp.MustCompile(at.request).MatchString(request) {
					link.watch(passNone)
					return false
				}
				return true
			})
			if _, err := c.try(t, crashScenes["overwrite"].statement); (err == nil) != (at.want == "70") {
				t.Errorf("the statement gives %v", err)
			}
			const whileAway = `select sum(a) from t !! out of service
				drop table t !! out of service
				insert overwrite table here values (2)
				select * from here -> 2`
			c.play(t, whileAway)
			check(t, server.process.Process.Kill())
			_ = server.process.Wait()
			server.start(t, link.flags(root)...)
			c = server.connect(t, "ann", "x")
			c.play(t, whileAway)
			link.watch(passAll)
			eventually(t, "the table is served", func() bool { _, err := c.try(t, "select * from t"); return err == nil })
			c.play(t, "select sum(a) from t -> "+at.want)
		})
	}
	t.Run("uploads", s.testAbandonedUpload)
}

func (s store) testAbandonedUpload(t *testing.T) {
	link, root := s.relay(t), s.URL+"/uploads"
	server := startServer(t, link.flags(root)...)
	c := connectExactly(t, server.port)
	c.query(t, "create table t (a string)")
	bucket := aws.String(storetest.Bucket)
	must(s.S3().CreateMultipartUpload(t.Context(), &s3.CreateMultipartUploadInput{Bucket: bucket, Key: aws.String("uploads/warehouse/t/others")}))(t)
	uploads := func() int {
		return len(must(s.S3().ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: bucket, Prefix: aws.String("uploads/")}))(t).Uploads)
	}
	link.watch(func(request string) bool {
		return !strings.Contains(request, "partNumber=2") || server.process.Process.Kill() != nil
	})
	c.runUntilKilled(t, server, "insert into t select space(1000) from (select explode(split(space(20000), ' '))) n")
	if n := uploads(); n != 2 {
		t.Fatalf("%d uploads are under way", n)
	}
	link.watch(passAll)
	server.start(t, link.flags(root)...)
	w := s.open(t, root)
	eventually(t, "the staging folder is gone", func() bool { return len(tree(t, w, "")) == 0 })
	if n := uploads(); n != 1 {
		t.Errorf("%d uploads are left, want only the other program's", n)
	}
}
