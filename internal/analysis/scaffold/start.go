package scaffold

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/spec/config"
)

// usualPorts are those of development servers that are not told one.
var usualPorts = []struct{ command, port string }{
	{"vite preview", "4173"}, {"vite", "5173"}, {"next", "3000"}, {"nuxt", "3000"}, {"nuxi", "3000"}, {"react-scripts", "3000"},
	{"astro", "4321"}, {"ng serve", "4200"}, {"parcel", "1234"}, {"webpack", "8080"}, {"http-server", "8080"},
}

// Lock files name the package manager.
var managers = []struct{ lock, command string }{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}}

var namedPort = text.Regexp(`(?:--port[ =]|-[pl] |PORT=|localhost:|http\.server )(\d{2,5})\b`)

// StartCommand returns what serves a page on this machine, going by a package.json. It is "" where that is not plain:
// a script that is known to serve the address's port is, and so is the only one that could.
func StartCommand(manifest, address string) string {
	f, err := source.Load(source.Disk{}, manifest)
	parsed, _ := url.Parse(address)
	if err != nil || !config.IsLocalPage(address) {
		return ""
	}
	var certain, possible []string
	for _, name := range []string{"dev", "start", "serve", "preview"} {
		script := f.Root.At("scripts", name).Str()
		if port := portOf(script); port != "" && port == parsed.Port() {
			certain = append(certain, name)
		} else if port == "" && script != "" {
			possible = append(possible, name)
		}
	}
	if certain == nil && len(possible) != 1 {
		return ""
	}
	manager, _, _ := strings.Cut(f.Root.Get("packageManager").Str(), "@")
	if !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager) {
		manager = ""
	}
	for _, known := range managers {
		if _, err := os.Stat(filepath.Join(filepath.Dir(manifest), known.lock)); err == nil {
			manager = cmp.Or(manager, known.command)
		}
	}
	return cmp.Or(manager, "npm") + " run " + append(certain, possible...)[0]
}

func portOf(script string) string {
	if named := namedPort().FindStringSubmatch(script); named != nil {
		return named[1]
	}
	for _, usual := range usualPorts {
		if strings.Contains(" "+script+" ", " "+usual.command+" ") {
			return usual.port
		}
	}
	return ""
}
