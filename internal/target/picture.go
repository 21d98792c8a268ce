package target

import (
	"context"

	"toolpact/internal/data/secret"
)

// Photographer is a target that can take a screenshot.
type Photographer interface {
	// Photograph returns a JPEG of the page. It is nil unless the site was opened for pictures, and where the page shows a secret.
	Photograph(ctx context.Context, secrets secret.Set) []byte
}

// Photograph takes a screenshot, if the target can.
func Photograph(ctx context.Context, on Target, secrets secret.Set) []byte {
	if page, ok := on.(Photographer); ok {
		return page.Photograph(ctx, secrets)
	}
	return nil
}
