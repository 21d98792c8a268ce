package page

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium with a fresh profile.
type browser struct {
	ctx   context.Context
	close func()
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
