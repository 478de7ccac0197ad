// Package hms serves the Hive Metastore API, in the forms that clients of Hive 2.3, 3.1 and 4 use.
package hms

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/settings"
)

// Latency counts the calls of all services by name, and times them.
var Latency = prometheus.NewHistogramVec(prometheus.HistogramOpts{
	Name: "skep_metastore_call_seconds", Help: "How long calls of the Metastore API took.", Buckets: prometheus.ExponentialBuckets(0.0001, 4, 10),
}, []string{"call"})

type service struct {
	catalog  *catalog.Catalog
	settings settings.Values
	auth     *auth.Authenticator
	leases   leases
	// users has the names that set_ugi gave, by the context of their connection.
	users sync.Map
}

// NewProcessor returns the API of a catalog, for a listener.
func NewProcessor(c *catalog.Catalog, values settings.Values, authenticator *auth.Authenticator) thrift.TProcessor {
	// A managed table stays what its client made it: Spark and Trino treat an external one differently.
	verbatim, _ := values.With(settings.MetadataTransformer.Name, "") // Any text is valid.
	s := &service{catalog: c.With(verbatim), settings: values, auth: authenticator}
	processor := methods{byName: map[string]thrift.TProcessorFunction{}}
	s.leases.start(settings.LeaseTimeout.Get(values))
	for _, o := range operations {
		for _, form := range o.forms {
			m := newMethod(s, o, form)
			processor.byName[m.name] = m
		}
	}
	return processor
}

// methods are all that a listener asks of a processor.
type methods struct {
	thrift.TProcessor
	byName map[string]thrift.TProcessorFunction
}

func (m methods) ProcessorMap() map[string]thrift.TProcessorFunction { return m.byName }

// A method is one form of an operation.
type method struct {
	operation
	service         *service
	name            string
	arguments       wire.Layout
	nested, boxed   bool
	exceptions      []string
	defaultIfExists bool
}

var formSyntax = regexp.MustCompile(`^(\{\} )?(\w+)\((\{?)([\w ]*)\}?\)([\w ]*)$`)

func newMethod(s *service, o operation, form string) *method {
	parts := formSyntax.FindStringSubmatch(form)
	return &method{
		operation: o, service: s, boxed: parts[1] != "", name: parts[2], nested: parts[3] != "",
		arguments: wire.LayoutOf(reflect.TypeFor[request](), parts[4]), exceptions: strings.Fields(parts[5]),
		defaultIfExists: strings.Contains(parts[4], "IfExists"),
	}
}

// A call is a request in its caller's view of the catalog.
type call struct {
	request
	*service
	ctx     context.Context
	method  string
	user    string
	catalog *catalog.Catalog
	table   *metastore.Table // set by a rule on a table
}

// oneWay is what Java clients send as they close. It gets no reply.
const oneWay = "shutdown"

// Process implements thrift.TProcessorFunction.
func (m *method) Process(ctx context.Context, sequence int32, in, out thrift.TProtocol) (bool, thrift.TException) {
	c := &call{service: m.service, ctx: ctx, method: m.name, request: request{Max: -1, NeedResult: true, IfExists: m.defaultIfExists}}
	if err := m.read(c, in); err != nil {
		return false, thrift.WrapTException(cmp.Or(sendFailure(ctx, out, m.name, sequence, thrift.PROTOCOL_ERROR, err.Error()), err))
	} else if m.name == oneWay {
		return true, nil
	}
	start := time.Now()
	result, failure := m.answer(c)
	if m.boxed {
		result = wire.Box{Value: result}
	}
	var err error
	if failure == nil {
		err = wire.Send(ctx, out, m.name, thrift.REPLY, sequence, []any{result})
	} else if id := m.exceptionFor(failure); id > 0 {
		err = wire.Send(ctx, out, m.name, thrift.REPLY, sequence, append(make([]any, id), wire.Failure{Message: describe(failure)}))
	} else {
		err = sendFailure(ctx, out, m.name, sequence, thrift.INTERNAL_ERROR, describe(failure))
	}
	c.audit(time.Since(start), cmp.Or(failure, err))
	return err == nil, thrift.WrapTException(err)
}

func (m *method) read(c *call, in thrift.TProtocol) error {
	r := wire.NewReader(c.ctx, in)
	if m.nested {
		r.Fields(func(id int16, kind thrift.TType) bool {
			if id != 1 || kind != thrift.STRUCT {
				return false
			}
			r.Struct(m.arguments, &c.request)
			return true
		})
	} else {
		r.Struct(m.arguments, &c.request)
	}
	if r.Err != nil {
		return r.Err
	}
	return in.ReadMessageEnd(c.ctx)
}

func (m *method) answer(c *call) (_ any, err error) {
	defer hiveerr.Recover(&err)
	c.user = cmp.Or(auth.Caller(c.ctx).User, "anonymous")
	if name, given := c.users.Load(c.ctx); given {
		c.user = name.(string)
	}
	c.catalog = c.service.catalog.Client(c.user)
	if err := c.settle(); err != nil {
		return nil, err
	}
	if err := m.rule.check(c); err != nil {
		return nil, err
	}
	if !m.rule.exclusive {
		return m.run(c)
	}
	return c.exclusively(c.claims(), func() (any, error) {
		if err := m.rule.check(c); err != nil { // The table may be another by now.
			return nil, err
		}
		return m.run(c)
	})
}

func sendFailure(ctx context.Context, out thrift.TProtocol, name string, sequence, kind int32, message string) error {
	return wire.Send(ctx, out, name, thrift.EXCEPTION, sequence, []any{1: message, 2: kind})
}

func (c *call) audit(took time.Duration, failure error) {
	Latency.WithLabelValues(c.method).Observe(took.Seconds())
	object := strings.Trim(c.Database+"."+c.Table, ".")
	attributes := []any{"user", c.user, "address", auth.PeerAddress(c.ctx), "call", c.method, "object", object, "took", took}
	if failure != nil {
		attributes = append(attributes, "error", failure)
	}
	slog.Info("metastore", attributes...)
}
