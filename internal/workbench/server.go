package workbench

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"time"

	g "maragu.dev/gomponents"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/live"
)

//go:embed assets
var assets embed.FS

const (
	tokenHeader = "X-Toolpact-Token"
	maxBody     = 4 << 20
	longestPoll = 25 * time.Second
	// longestGoodbye is for open pages to hear what was kept.
	longestGoodbye = time.Second
)

// Serve answers until ctx ends. It then records any run under way, and says what was kept.
func (w *Workbench) Serve(ctx context.Context, listener net.Listener) (kept string, err error) {
	server := &http.Server{Handler: w.handler(), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	go w.watch(ctx)
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	kept, stopErr := w.stop()
	goodbye, cancel := context.WithTimeout(unhurried, longestGoodbye)
	defer cancel()
	_ = server.Shutdown(goodbye) // a page that is too slow for it has its own words
	return kept, errors.Join(err, stopErr)
}

// command is something that the person does. What it returns is shown where they did it.
type command func(body *value.Value) (g.Node, error)

func (w *Workbench) handler() http.Handler {
	page, _ := fs.Sub(assets, "assets")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /shared.css", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "text/css")
		_, _ = io.WriteString(out, draw.Style) // the page may have gone
	})
	mux.HandleFunc("GET /api/state", w.serveState)
	mux.HandleFunc("POST /api/call", w.serveCall)
	for route, do := range map[string]command{
		"mode": w.changeMode, "finish": w.finishRun, "person": w.act, "type": w.typeCall, "play": w.playNext, "say": w.noteTurn,
		"save": w.save, "undo": w.undo, "accept-edit": w.acceptEdit, "reject-edit": w.rejectEdit, "against": w.chooseOther,
	} {
		mux.Handle("POST /api/"+route, w.byPerson(w.inTurn(do)))
	}
	mux.Handle("POST /api/foresee", w.byPerson(w.foresee))
	mux.Handle("POST /api/preview", w.byPerson(w.preview))

	// Checking Host stops DNS rebinding, which makes another site's page same-origin.
	hosts := []string{fmt.Sprint("127.0.0.1:", w.pass.Port), fmt.Sprint("localhost:", w.pass.Port)}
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

// answer is what the page is told. Each route fills the parts that it has.
type answer struct {
	Epoch   string         `json:"epoch"`
	Version int            `json:"version"`
	Turn    int            `json:"turn"`
	Tools   []*value.Value `json:"tools"`
	// HTML is the page, or the outcome of a command.
	HTML   string       `json:"html,omitempty"`
	IfLost string       `json:"ifLost,omitempty"`
	Result *value.Value `json:"result,omitzero"`
}

func (w *Workbench) standing() answer {
	return answer{Epoch: w.epoch, Version: w.version, Turn: w.turn, Tools: w.tools()}
}

func (a answer) send(out http.ResponseWriter) {
	out.Header().Set("Content-Type", "application/json")
	_, _ = out.Write(value.From(a).AppendJSON(nil)) // the page may have gone
}

// serveState answers once there is a version other than the one that the page has.
func (w *Workbench) serveState(out http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	w.mutex.Lock()
	isCurrent, changed := query.Get("have") == fmt.Sprint(w.epoch, "-", w.version), w.changed
	w.mutex.Unlock()
	if isCurrent {
		wait := longestPoll
		if query.Has("hidden") { // a browser has few connections for all its tabs
			wait = 0
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		case <-time.After(wait):
			out.WriteHeader(http.StatusNoContent)
			return
		}
	}
	w.mutex.Lock()
	a := w.standing()
	a.HTML, a.IfLost = g.Group{w.drawPage(query, a.Tools, w.pass.admits(r.Header.Get(tokenHeader)))}.String(), w.ifLost()
	w.mutex.Unlock()
	a.send(out)
}

func readBody(out http.ResponseWriter, r *http.Request) (*value.Value, error) {
	data, readErr := io.ReadAll(http.MaxBytesReader(out, r.Body, maxBody))
	body, parseErr := value.ParseJSON(string(data))
	return body, cmp.Or(readErr, parseErr)
}

func (w *Workbench) checkEpoch(body *value.Value) error {
	if w.farewell != "" {
		return errors.New(w.farewell)
	} else if epoch := body.Get("epoch"); epoch != nil && epoch.Text() != w.epoch {
		return errors.New("the workbench has changed mode since this was sent")
	}
	return nil
}

// serveCall takes an agent's call. Nothing in it can lead to a person's command.
func (w *Workbench) serveCall(out http.ResponseWriter, r *http.Request) {
	body, err := readBody(out, r)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err != nil {
		if w.running() { // it may have been a forbidden call
			w.trial.agentCalls(live.UnreadableCall, value.Str(err.Error()))
			w.publish()
		}
		http.Error(out, err.Error(), http.StatusBadRequest)
		return
	}
	if err = w.checkEpoch(body); err == nil && w.trial != nil && w.trial.finished {
		err = errNoRun
	}
	if err != nil {
		http.Error(out, err.Error(), http.StatusConflict)
		return
	}
	call := w.designCall
	if w.trial != nil {
		call = w.trial.agentCalls
	}
	step := call(body.Get("tool").Str(), body.Get("args"))
	w.publish()
	a := w.standing()
	a.Result = step.Answer()
	a.send(out)
}

func (w *Workbench) byPerson(do command) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if !w.pass.admits(r.Header.Get(tokenHeader)) {
			http.Error(out, "only the person may do this; open the address that toolpact serve printed", http.StatusForbidden)
			return
		}
		body, err := readBody(out, r)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		var outcome g.Node
		if err = cmp.Or(err, w.checkEpoch(body)); err == nil {
			outcome, err = do(body)
		}
		if err != nil {
			http.Error(out, source.RedactedIn(err.Error()), http.StatusConflict)
			return
		}
		answer{HTML: g.Group{outcome}.String()}.send(out)
	})
}

// inTurn refuses a command from a page that has not yet shown the last one.
func (w *Workbench) inTurn(do command) command {
	return func(body *value.Value) (g.Node, error) {
		if turn := body.Get("turn"); turn != nil && turn.Int() != w.turn {
			return nil, errors.New("the page had changed before this arrived, so nothing was done; look again")
		}
		w.turn++
		defer w.publish()
		return do(body)
	}
}
