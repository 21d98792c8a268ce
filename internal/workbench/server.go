package workbench

import (
	"cmp"
	"context"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

//go:embed assets
var assets embed.FS

const (
	tokenHeader = "X-Toolpact-Token"
	maxBody     = 4 << 20
	longestPoll = 25 * time.Second
)

// URL is the address for the person, with their token.
func (w *Workbench) URL(listener net.Listener) string {
	return fmt.Sprintf("http://%s/#%s", listener.Addr(), w.token)
}

// Serve answers on a loopback listener until ctx ends, and then records any run under way.
func (w *Workbench) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: w.handler(listener.Addr().(*net.TCPAddr).Port), ReadHeaderTimeout: 10 * time.Second}
	go w.watch(ctx)
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	err := server.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return errors.Join(err, w.finish(runs.Interrupted))
}

func (w *Workbench) handler(port int) http.Handler {
	page, _ := fs.Sub(assets, "assets")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /api/state", w.serveState)
	mux.Handle("POST /api/call", w.command(false, w.call))
	mux.Handle("POST /api/person", w.command(true, w.act))
	mux.Handle("POST /api/mode", w.command(true, func(body *value.Value) (*value.Value, error) { return nil, w.switchTo(body.Get("case").Str()) }))
	mux.Handle("POST /api/finish", w.command(true, func(*value.Value) (*value.Value, error) { return nil, w.finish(runs.Done) }))

	// Checking Host stops DNS rebinding, which makes another site's page same-origin.
	hosts := []string{"127.0.0.1:" + strconv.Itoa(port), "localhost:" + strconv.Itoa(port)}
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		foreign := origin != "" && origin != "http://"+r.Host || site != "" && site != "same-origin" && site != "none" && r.URL.Path != "/"
		if foreign || !slices.Contains(hosts, r.Host) {
			http.Error(out, "the workbench answers only its own page, on loopback", http.StatusForbidden)
			return
		}
		out.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
		out.Header().Set("X-Content-Type-Options", "nosniff")
		out.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(out, r)
	})
}

func reply(out http.ResponseWriter, body *value.Value) {
	out.Header().Set("Content-Type", "application/json")
	_, _ = out.Write(body.AppendJSON(nil)) // the page may have gone
}

// serveState answers once there is a version other than the one that the page has.
func (w *Workbench) serveState(out http.ResponseWriter, r *http.Request) {
	w.mutex.Lock()
	current, changed := r.URL.Query().Get("have") == strconv.Itoa(w.version), w.changed
	w.mutex.Unlock()
	if current {
		select {
		case <-changed:
		case <-time.After(longestPoll):
		case <-r.Context().Done():
		}
	}
	w.mutex.Lock()
	state := value.From(w.snapshot())
	w.mutex.Unlock()
	reply(out, state)
}

// command wraps a change. The route fixes the actor, and a person's route needs the token.
func (w *Workbench) command(byPerson bool, do func(body *value.Value) (*value.Value, error)) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if byPerson && subtle.ConstantTimeCompare([]byte(r.Header.Get(tokenHeader)), []byte(w.token)) != 1 {
			http.Error(out, "only the person may do this; open the address that toolpact serve printed", http.StatusForbidden)
			return
		}
		data, readErr := io.ReadAll(http.MaxBytesReader(out, r.Body, maxBody))
		body, parseErr := value.ParseJSON(string(data))
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if err := cmp.Or(readErr, parseErr); err != nil {
			if !byPerson && w.running() { // it may have been a forbidden call
				_, _ = w.trial.Call(unhurried, "(a call that could not be read)", value.Str(err.Error())) // the step holds the refusal
				w.publish()
			}
			http.Error(out, err.Error(), http.StatusBadRequest)
			return
		}
		if epoch := body.Get("epoch"); epoch != nil && epoch.Int() != w.epoch {
			http.Error(out, "the workbench has changed mode since this was sent", http.StatusConflict)
			return
		}
		answer, err := do(body)
		w.publish()
		if err != nil {
			http.Error(out, err.Error(), http.StatusConflict)
			return
		}
		reply(out, value.Obj(value.Field("answer", answer), value.Field("state", value.From(w.snapshot()))))
	})
}

func (w *Workbench) call(body *value.Value) (*value.Value, error) {
	tool, args := body.Get("tool").Str(), body.Get("args")
	if w.trial == nil {
		step := w.design.call(tool, args)
		return step.Answer(), nil
	} else if !w.running() {
		return nil, errNoRun
	}
	if body.Get("typed").IsTrue() { // a person has called a tool from the form
		w.trial.Credit(runs.Script, "")
	}
	step, _ := w.trial.Call(unhurried, tool, args) // the step holds the fault
	return step.Answer(), nil
}

func (w *Workbench) act(body *value.Value) (*value.Value, error) {
	if action := body.Get("action").Str(); w.running() && action != "" {
		step, err := w.trial.Act(unhurried, action, body.Get("args"))
		return step.Answer(), err
	}
	return nil, errNoRun
}
