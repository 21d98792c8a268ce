// Package browser drives Chromium, to list and call the WebMCP tools of a live page.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/chromedp/chromedp"
)

// Browser is a headless Chromium with a fresh profile.
type Browser struct {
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

// Launch starts the browser at path, or else one that it finds.
func Launch(ctx context.Context, path string) (*Browser, error) {
	path, err := find(path)
	if err != nil {
		return nil, err
	}
	// chromedp adds --no-sandbox for root alone. Of two --enable-features only the last counts, so this replaces its own.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("enable-features", "WebMCP"), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, options...)
	quiet := func(string, ...any) {}
	ctx, stop := chromedp.NewContext(allocator, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	b := &Browser{ctx, func() { stop(); stopAllocator() }}
	if err := chromedp.Do(ctx); err != nil {
		b.Close()
		return nil, fmt.Errorf("%s did not start: %w", path, err)
	}
	return b, nil
}

// Close ends the browser and removes its profile.
func (b *Browser) Close() { b.close() }
