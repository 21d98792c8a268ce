package source

import (
	"strings"
	"testing"
)

var serverAddresses = map[string]string{
	"mcp:./server":                                  "mcp:./server",
	"mcp:node server.js --token s":                  "mcp:node server.js ...",
	"mcp:npx -y @acme/notes s":                      "mcp:npx -y @acme/notes ...",
	"mcp:node --key=s server.js":                    "mcp:node ...",
	"mcp:npx -ks notes":                             "mcp:npx ...",
	`mcp:A=s B="s s" env C='s s' python3 -m notes`:  "mcp:A=... B=... env C=... python3 -m notes",
	"mcp:A=$(echo s s) notes":                       "mcp:...",
	"mcp:uvx postgres://ann:s@db.test":              "mcp:uvx ...",
	"mcp:https://ann:s@notes.test/mcp?key=s":        "mcp:https://notes.test/mcp?key=...",
	"mcp:https://notes.test/s/0123456789abcdef/mcp": "mcp:https://notes.test/s/.../mcp",
}

func TestRedactedServer(t *testing.T) {
	for given, want := range serverAddresses {
		if got := Redacted(given); got != want || Redacted(got) != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func FuzzRedactedServer(f *testing.F) {
	for given := range serverAddresses {
		f.Add(strings.TrimPrefix(given, "mcp:"))
	}
	f.Fuzz(func(t *testing.T, command string) {
		const token = "hush-hush"
		if IsURL(strings.TrimSpace(command)) || strings.Contains(command, token) {
			t.Skip()
		}
		if got := Redacted("mcp:" + command + " --key " + token); strings.Contains(got, token) || !IsServer(got) {
			t.Errorf("got %s", got)
		}
	})
}
