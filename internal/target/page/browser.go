package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium with a fresh profile.
type browser struct {
	ctx   context.Context
	close func()
}

var usualNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("there is no browser at %s; give --browser the path of Chromium or Chrome", path)
		}
		return found, nil
	}
	for _, name := range usualNames {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("a URL needs Chromium or Chrome, and none is on PATH; install one (on Debian: apt install chromium), or pass --browser PATH")
}

// launch starts the browser at path, or else one that it finds. Only close ends it, so that it is always tidied away.
func launch(ctx context.Context, path string) (*browser, error) {
	path, err := find(path)
	if err != nil {
		return nil, err
	}
	// Chromium leaves temporary files of its own behind when it is stopped.
	scratch, err := os.MkdirTemp("", "tp") // short, since a socket's path in it has a limit
	if err != nil {
		return nil, err
	}
	// chromedp adds --no-sandbox for root alone. Of two lists of features only the last counts, so these replace its own.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Env("TMPDIR="+scratch),
		chromedp.Flag("enable-features", "WebMCP,NetworkServiceInProcess2"),
		chromedp.Flag("disable-features", "Translate,BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,PaintHolding,"+
			"InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton,PreloadTopChromeWebUI"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-smooth-scrolling", true), // or a click may miss what is still moving
		chromedp.Flag("lang", "en-US"))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options...)
	quiet := func(string, ...any) {}
	own, stop := chromedp.NewContext(allocator, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	b := &browser{own, sync.OnceFunc(func() {
		stop()
		stopAllocator()
		_ = os.RemoveAll(scratch)
	})}
	defer context.AfterFunc(ctx, b.close)()
	if err := chromedp.Do(own); err != nil {
		b.close()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s did not start: %w", path, err))
	}
	return b, nil
}

// session returns the browser's own session, which reaches every tab and worker.
func (b *browser) session() *chromedp.Browser { return chromedp.FromContext(b.ctx).Browser }
