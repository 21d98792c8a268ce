package scaffold

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

func TestTheStartCommandIsTakenOnlyWhereItIsPlain(t *testing.T) {
	for _, c := range []struct{ manifest, lock, address, want string }{
		{`{"scripts": {"dev": "vite", "preview": "vite preview"}}`, "", "http://localhost:5173/", "npm run dev"},
		{`{"scripts": {"dev": "vite", "preview": "vite preview"}}`, "yarn.lock", "http://localhost:4173/", "yarn run preview"},
		{`{"scripts": {"dev": "vite", "preview": "vite preview"}}`, "", "http://localhost:3000/", ""},
		{`{"scripts": {"dev": "next dev -p 4000"}, "packageManager": "pnpm@9.0.0"}`, "", "http://127.0.0.1:4000/", "pnpm run dev"},
		{`{"scripts": {"start": "node server.js"}, "packageManager": "other@1"}`, "", "http://localhost:3000/", "npm run start"},
		{`{"scripts": {"start": "node a.js", "dev": "node b.js"}}`, "", "http://localhost:3000/", ""},
		{`{"scripts": {"start": "node server.js"}}`, "", "https://example.com/", ""},
		{`{"scripts": `, "", "http://localhost:3000/", ""},
	} {
		folder := t.TempDir()
		for name, content := range map[string]string{"package.json": c.manifest, cmp.Or(c.lock, "other"): ""} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got := StartCommand(filepath.Join(folder, "package.json"), c.address); got != c.want {
			t.Errorf("%s at %s: got %q, want %q", c.manifest, c.address, got, c.want)
		}
	}
}
