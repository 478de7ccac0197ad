package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/skepdb/skep/session"
)

func (v *visit) visibleQueries() []session.Query {
	return slices.DeleteFunc(v.Sessions.Queries(), func(q session.Query) bool { return !v.seesAll && q.User != v.user })
}

func (v *visit) queries() error {
	gauges, err := v.gauges()
	if err != nil {
		return err
	}
	var running, ended []session.Query
	for _, q := range v.visibleQueries() {
		if q.State == session.Running {
			running = append(running, q)
		} else {
			ended = append(ended, q)
		}
	}
	return v.render("queries", page{Title: "Queries", Tab: "queries", Live: len(running) > 0, Content: map[string]any{
		"Gauges": gauges, "Uptime": time.Since(v.started).Round(time.Second), "Running": running, "Ended": ended,
	}})
}

// requested returns the query that the path names. Another user's is as absent as one that never was.
func (v *visit) requested() (q session.Query, found bool) {
	for _, q := range v.visibleQueries() {
		if q.Key == v.r.PathValue("key") {
			return q, true
		}
	}
	http.Error(v.w, "There is no such query, or it is no longer among the latest.", http.StatusNotFound)
	return q, false
}

func (v *visit) query() error {
	q, found := v.requested()
	if !found {
		return nil
	}
	return v.render("query", page{Title: "Query", Tab: "queries", Live: q.State == session.Running, Content: map[string]any{
		"Query": q, "Graph": graphOf(q),
	}})
}

func (v *visit) cancel() error {
	if q, found := v.requested(); found {
		v.Sessions.Cancel(v.r.Context(), q.Key)
		http.Redirect(v.w, v.r, "/queries/"+q.Key, http.StatusSeeOther)
	}
	return nil
}

func (v *visit) sessions() error {
	visible := slices.DeleteFunc(v.Sessions.Sessions(), func(s session.Info) bool { return !v.seesAll && s.User != v.user })
	return v.render("sessions", page{Title: "Sessions", Tab: "sessions", Content: visible})
}
