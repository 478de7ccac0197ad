// Package web serves a page that shows a server at work, and the endpoints that monitors ask.
//
// The page has no script. What it shows of the catalog comes from statements that run as its visitor, so it obeys
// the same privileges as any client.
package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"embed"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/session"
)

const (
	requestTimeout = 15 * time.Second
	maxConnections = 256
)

//go:embed assets
var assets embed.FS

var templates = template.Must(template.New("").Funcs(formats).ParseFS(assets, "assets/*.html"))

// A Site is the page and the endpoints of one server.
type Site struct {
	Runtime  *driver.Runtime
	Sessions *session.Manager
	Auth     *auth.Authenticator
	TLS      *tls.Config // if set, every client must use it
	Version  string
	Operator string          // whom a visitor is taken for when there is no authentication
	Ready    <-chan struct{} // closed once clients are answered

	started time.Time
	metrics *prometheus.Registry
}

// Serve answers requests until ctx ends, and closes the listener.
func (s *Site) Serve(ctx context.Context, l net.Listener) {
	if l = netutil.LimitListener(l, maxConnections); s.TLS != nil {
		l = tls.NewListener(l, s.TLS)
	}
	server := &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, MaxHeaderBytes: 256 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	go server.Serve(l) //nolint:errcheck // It always ends with http.ErrServerClosed.
	<-ctx.Done()
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(closing) != nil {
		server.Close()
	}
}

func (s *Site) handler() http.Handler {
	s.started, s.metrics = time.Now(), s.newRegistry()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "ok", http.StatusOK) })
	mux.HandleFunc("GET /readyz", s.readiness)
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/style.css") })
	for pattern, show := range map[string]func(*visit) error{
		"GET /{$}": (*visit).queries, "GET /queries/{key}": (*visit).query, "POST /queries/{key}/cancel": (*visit).cancel,
		"GET /sessions": (*visit).sessions, "GET /locks": (*visit).locks, "GET /settings": (*visit).settings,
		"GET /catalog": (*visit).databases, "GET /catalog/{database}": (*visit).tables, "GET /catalog/{database}/{table}": (*visit).table,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.admit(w, r, show) })
	}
	return http.NewCrossOriginProtection().Handler(mux)
}

func (s *Site) readiness(w http.ResponseWriter, _ *http.Request) {
	select {
	case <-s.Ready:
		if s.Sessions.Draining() {
			http.Error(w, "draining", http.StatusServiceUnavailable)
		} else {
			http.Error(w, "ready", http.StatusOK)
		}
	default:
		http.Error(w, "starting", http.StatusServiceUnavailable)
	}
}

// A visit is one request for a page, by someone who may have it.
type visit struct {
	*Site
	w       http.ResponseWriter
	r       *http.Request
	user    string
	seesAll bool
}

func (s *Site) admit(w http.ResponseWriter, r *http.Request, show func(*visit) error) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if err := s.Auth.CheckHost(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	id, err := s.Auth.AuthenticateHTTP(w, r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}
	ctx, cancel := context.WithTimeout(auth.WithIdentity(r.Context(), id), requestTimeout)
	defer cancel()
	v := &visit{Site: s, w: w, r: r.WithContext(ctx), user: s.Operator, seesAll: true}
	if s.Auth.Required() {
		v.user, v.seesAll = id.User, s.Runtime.IsOperator(id.User)
	}
	if err := show(v); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// A page is what every template gets.
type page struct {
	Title, Tab    string
	Live          bool // it reloads itself
	User, Version string
	Content       any
}

func (v *visit) render(name string, p page) error {
	p.User, p.Version = v.user, v.Version
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, name+".html", p); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = html.WriteTo(v.w) // The visitor may have left.
	return nil
}
