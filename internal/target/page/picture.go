package page

import (
	"context"
	"slices"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
)

const (
	mostPictures   = 50
	longestPicture = 5 * time.Second
	pictureQuality = 70
)

// shownText is all the text that a screenshot could show, or null if a frame of another origin hides some.
const shownText = `(function textOf(root) {
  const texts = [root.body?.innerText ?? root.textContent];
  for (const e of root.querySelectorAll("*")) {
    if (e.matches("input:not([type=password], [type=hidden]), textarea")) texts.push(e.value);
    if (e.shadowRoot) texts.push(textOf(e.shadowRoot));
    if (e.matches("iframe, frame") && e.checkVisibility()) texts.push(e.contentDocument && textOf(e.contentDocument));
  }
  return texts.includes(null) ? null : texts.join("\n");
})(document)`

// Photograph implements target.Photographer.
func (p *Page) Photograph(ctx context.Context, secrets secret.Set) []byte {
	if !p.site.settings.Pictures || p.tab == nil || p.site.pictures.Add(1) > mostPictures {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, longestPicture)
	defer cancel()
	if p.mayShowASecret(ctx, secrets) {
		return nil
	}
	params := cdppage.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(pictureQuality))}
	picture, err := send(ctx, p.tab.top.session, cdppage.CaptureScreenshot, params)
	if err != nil {
		return nil // a report can do without
	}
	return picture.Data
}

func (p *Page) mayShowASecret(ctx context.Context, given secret.Set) bool {
	shown, err := p.tab.top.evaluate(ctx, shownText)
	ofSession, sessionErr := p.Secrets(ctx)
	secrets := slices.Concat(given, p.site.settings.SignIn)
	for _, token := range ofSession {
		secrets = secrets.Add(value.Str(token))
	}
	return err != nil || sessionErr != nil || len(secrets) > 0 && !shown.IsSet() || secrets.Text(shown.Str()) != shown.Str()
}
