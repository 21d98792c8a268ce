package cli

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"toolpact/internal/data/text"
)

// progress shows a count on a terminal while work lasts, with a bar if the
// total is known. Call step for each piece of work, and stop before any other output.
func (a *app) progress(label string, total int) (step, stop func()) {
	if !isTerminal(a.stderr) {
		return func() {}, func() {}
	}
	const barWidth, clearLine = 30, "\r\x1b[K"
	var count atomic.Int64
	var drawing sync.WaitGroup
	done := make(chan struct{})
	drawing.Go(func() {
		ticker := time.NewTicker(250 * time.Millisecond)
		defer ticker.Stop()
		for erase := ""; ; erase = clearLine {
			select {
			case <-done:
				_, _ = fmt.Fprint(a.stderr, erase)
				return
			case <-ticker.C:
			}
			n := int(count.Load())
			line := label + ": " + text.Number(n)
			if total > 0 {
				filled := min(barWidth*n/total, barWidth)
				line = fmt.Sprintf("%s of %s [%s%s]", line, text.Number(total), strings.Repeat("#", filled), strings.Repeat(" ", barWidth-filled))
			}
			_, _ = fmt.Fprint(a.stderr, clearLine+line)
		}
	})
	return func() { count.Add(1) }, sync.OnceFunc(func() { close(done); drawing.Wait() })
}
