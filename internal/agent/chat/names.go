package chat

import (
	"strconv"

	"toolpact/internal/data/text"
)

// names gives each tool a name that chat endpoints take: up to 64 letters, digits, _ and -. WebMCP allows dots, and 128.
type names struct {
	sent, own map[string]string
}

const longestName = 64

var notInAName = text.Regexp(`[^A-Za-z0-9_-]`)

func newNames() names { return names{map[string]string{}, map[string]string{}} }

// reserve lets a tool whose name is fine keep it, whichever tool is sent first.
func (n names) reserve(name string) {
	if name != "" && len(name) <= longestName && !notInAName().MatchString(name) && n.own[name] == "" {
		n.sent[name], n.own[name] = name, name
	}
}

func (n names) toSend(name string) string {
	if n.reserve(name); n.sent[name] != "" {
		return n.sent[name]
	}
	plain := notInAName().ReplaceAllString(name, "_")
	sent := plain[:min(len(plain), longestName)]
	for i := 2; sent == "" || n.own[sent] != ""; i++ {
		suffix := "_" + strconv.Itoa(i)
		sent = plain[:min(len(plain), longestName-len(suffix))] + suffix
	}
	n.sent[name], n.own[sent] = sent, name
	return sent
}

// called returns the tool that the model means. A name that it made up stays as it is.
func (n names) called(name string) string {
	if own := n.own[name]; own != "" {
		return own
	}
	return name
}
