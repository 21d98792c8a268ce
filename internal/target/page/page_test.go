package page

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

const benchPage = `<!doctype html><p id="count"></p><script>
	document.modelContext.registerTool({name: "add", description: "Adds one.", execute: () => (localStorage.n = ++count.textContent)});
</script>`

func openBench(b *testing.B) target.Visit {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, benchPage) }))
	b.Cleanup(server.Close)
	site, err := Open(b.Context(), config.NewSite(server.URL), func(context.Context) error { return nil })
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(site.Close)
	visit, _ := site.Open(b.Context())
	if err := visit.Start(b.Context(), target.Start{}); err != nil {
		b.Fatal(err)
	}
	return visit
}

func BenchmarkFreshStart(b *testing.B) {
	visit := openBench(b)
	for b.Loop() {
		if err := visit.Start(b.Context(), target.Start{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	visit := openBench(b)
	for b.Loop() {
		if reply, err := visit.Take(b.Context(), target.Request{Step: runs.Step{Tool: "add", Args: value.EmptyObject}}); err != nil || reply.Error != nil {
			b.Fatal(err, reply.Error)
		}
	}
}
