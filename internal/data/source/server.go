package source

import (
	"strings"

	"toolpact/internal/data/text"
)

var (
	assignment = text.Regexp(`^(\w+)=(?:"[^"\\$` + "`" + `]*"|'[^']*'|[\w@%+=:,./~$-])*\s+`)
	plainWord  = text.Regexp(`^((?:[A-Za-z]:)?[\w@./\\~+-]+)(?:\s+|$)`)
	// launcher fits the words after which the server is still to be named.
	launcher = text.Regexp(`(?:^|[/\\])(?:node|npx|tsx|bunx?|deno|python[\d.]*|uvx?|pipx|go|ruby|env|exec|run)(?:\.exe)?$|^(?:-y|--yes|-m)$`)
	// longSegment fits a part of a path that may be a key, as some hosted servers have.
	longSegment = text.Regexp(`/[^/?#]{16,}`)
)

// redactServer shows of a command only the words that name the server, since any argument may be a token.
func redactServer(address string) string {
	rest := strings.TrimSpace(strings.TrimPrefix(address, "mcp:"))
	if IsURL(rest) {
		scheme, place, _ := strings.Cut(redact(rest), "://")
		return "mcp:" + scheme + "://" + longSegment().ReplaceAllString(place, "/...")
	}
	var shown []string
	for isNamed := false; rest != "" && !isNamed; {
		found := assignment().FindStringSubmatch(rest)
		if found != nil {
			shown = append(shown, found[1]+"=...")
		} else if found = plainWord().FindStringSubmatch(rest); found == nil {
			break
		} else if isNamed = !launcher().MatchString(found[1]); isNamed && strings.HasPrefix(found[1], "-") {
			break
		} else {
			shown = append(shown, found[1])
		}
		rest = rest[len(found[0]):]
	}
	if rest != "" {
		shown = append(shown, "...")
	}
	return "mcp:" + strings.Join(shown, " ")
}
