package e2e

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/page"
)

var caches sync.Map

// cacheOf returns a cache folder that a test's servers share.
func cacheOf(t *testing.T) string {
	folder, _ := caches.LoadOrStore(t, t.TempDir())
	return folder.(string)
}

// startWorkbench starts toolpact serve, and returns its address and the person's token.
func startWorkbench(t *testing.T, args ...string) (command *exec.Cmd, url, token string) {
	return startWorkbenchIn(t, repo, args...)
}

func startWorkbenchIn(t *testing.T, folder string, args ...string) (command *exec.Cmd, url, token string) {
	command = exec.Command("toolpact", append([]string{"serve"}, args...)...)
	command.Dir, command.Env = folder, append(os.Environ(), "XDG_CACHE_HOME="+cacheOf(t))
	stderr, _ := command.StderrPipe()
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Process.Kill() })
	first, _ := bufio.NewReader(stderr).ReadString('\n')
	url, token, found := strings.Cut(strings.TrimSpace(strings.TrimPrefix(first, "The workbench is at ")), "#")
	if !found {
		t.Fatal(first)
	}
	return command, url, token
}

// workbench is startWorkbench, with a function that interrupts the server.
func workbench(t *testing.T, args ...string) (url, token string, stop func()) {
	command, url, token := startWorkbench(t, args...)
	return url, token, func() {
		must(t, command.Process.Signal(os.Interrupt))
		must(t, command.Wait())
	}
}

type tab struct {
	t *testing.T
	*page.Page
}

func open(t *testing.T, url string) tab {
	needBrowser(t)
	site, err := page.Open(t.Context(), config.NewSite(url), func(context.Context) error { return nil })
	must(t, err)
	t.Cleanup(site.Close)
	visit, _ := site.Open(t.Context())
	must(t, visit.Start(t.Context(), target.Start{}))
	return tab{t, visit.(*page.Page)}
}

func (p tab) take(step runs.Step) (*value.Value, *domain.Refusal) {
	p.t.Helper()
	reply, err := p.Take(p.t.Context(), target.Request{Step: step})
	must(p.t, err)
	return reply.Result, reply.Error
}

func (p tab) Call(tool string, args *value.Value) (*value.Value, *domain.Refusal) {
	return p.take(runs.Step{Tool: tool, Args: args})
}

// await waits for what the page does in its own time.
func (p tab) await(what string, get func() string, want string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(get(), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s: got %q, want %q", what, get(), want)
		}
	}
}

func (p tab) awaitTools(want string) {
	p.t.Helper()
	p.await("the registered tools", func() string {
		_, err := p.Observe(p.t.Context(), nil)
		must(p.t, err)
		tools, _ := p.Tools(p.t.Context())
		return "[" + strings.Join(target.Names(tools), " ") + "]"
	}, "["+want+"]")
}

func (p tab) awaitText(selector, want string) {
	p.t.Helper()
	p.await(selector, func() string {
		seen, _ := p.Observe(p.t.Context(), []string{selector})
		return seen.Page.At("0", "text").Str()
	}, want)
}

func (p tab) byHand(action string, args *value.Value, dialogs ...runs.Step) {
	p.t.Helper()
	reply, err := p.Take(p.t.Context(), target.Request{Step: runs.Step{Person: action, Args: args}, Dialogs: dialogs})
	if must(p.t, err); reply.Error != nil {
		p.t.Fatal(reply.Error)
	}
	p.await("the page is busy", func() string { return p.evaluate("!!document.querySelector('[aria-busy]')") }, "false")
}

func at(selector string) *value.Value { return value.Obj(value.Field("selector", value.Str(selector))) }

// click dismisses any question that it leads to.
func (p tab) click(selector string) {
	p.t.Helper()
	p.byHand(runs.Click, at(selector))
}

func (p tab) clickAndConfirm(selector string) {
	p.t.Helper()
	p.byHand(runs.Click, at(selector), runs.Step{Person: runs.Dialog, Args: value.MustParse(`{"accept": true}`)})
}

func (p tab) fill(selector, typed string) {
	p.t.Helper()
	p.byHand(runs.Fill, at(selector).With("value", value.Str(typed)))
}

func (p tab) visit(url string) {
	p.t.Helper()
	p.byHand(runs.Goto, value.Obj(value.Field("url", value.Str(url))))
}

// evaluate returns an expression of the page as text.
func (p tab) evaluate(expression string) string {
	p.t.Helper()
	result, err := chromedp.Run(p.Tab(), chromedp.Evaluate[string]("String("+expression+")"))
	must(p.t, err)
	return result
}

// photograph saves a picture for the docs, when they are being rewritten.
func (p tab) photograph(name, scheme string, height int64) {
	if !*update {
		return
	}
	wanted := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(p.Tab(), emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: wanted})
	must(p.t, err)
	must(p.t, chromedp.Do(p.Tab(), chromedp.EmulateViewport(1280, height), chromedp.Evaluate[chromedp.Void]("scrollTo(0, 0)")))
	picture, err := chromedp.Run(p.Tab(), chromedp.CaptureScreenshot())
	must(p.t, err)
	must(p.t, os.WriteFile(filepath.Join(repo, "docs", name), picture, 0o666))
}
