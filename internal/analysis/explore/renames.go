package explore

import (
	"slices"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// renames holds, for each id of an earlier run, the one that stands in its place in this run.
type renames map[string]*value.Value

// learn holds an answer against the one that the same step had before.
func (r renames) learn(before, now *value.Value) {
	var whole string
	for _, change := range value.Diff(before, now) {
		if whole == "" {
			whole = now.String()
		}
		was, is := change.Old, change.New
		switch {
		case was.Kind() == value.Number && is.Kind() == value.Number && len(change.Path) > 0 && isIDKey(change.Path[len(change.Path)-1]):
			r.add(was.String(), is)
		case was.Kind() == value.String && is.Kind() == value.String:
			r.learnProse(was.Str(), is.Str(), whole)
		}
	}
}

func (r renames) learnProse(before, now, whole string) {
	was, is := invent.Token().FindAllString(before, -1), invent.Token().FindAllString(now, -1)
	if len(was) != len(is) {
		return
	}
	for i := range was {
		// An id that is still there has only moved.
		if was[i] != is[i] && (invent.LooksLikeID(was[i]) || len(was) == 1 && len(was[i]) >= 6) && !strings.Contains(whole, was[i]) {
			r.add(value.Str(was[i]).String(), value.Str(is[i]))
		}
	}
}

func (r renames) add(old string, now *value.Value) {
	if r[old] == nil {
		r[old] = now
	}
}

func isIDKey(key string) bool {
	words := text.Words(key)
	return len(words) > 0 && slices.Contains([]string{"id", "ids", "number", "ref"}, words[len(words)-1])
}

func (r renames) apply(args *value.Value) *value.Value {
	if len(r) == 0 {
		return args
	}
	renamed := args
	value.WalkScalars(args, func(path value.Path, given *value.Value) {
		if now := r[given.String()]; now != nil && (given.Kind() == value.String || slices.ContainsFunc(path, isIDKey)) {
			renamed = renamed.Set(path, now)
		}
	})
	return renamed
}

// unsteady fits what is new on each run: moments, ages, UUIDs and other long runs of digits and letters.
var unsteady = text.Regexp(`(?i)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z?|\b\d{1,2}:\d\d:\d\d(\.\d+)?( ?[ap]m)?|\b\d+ ?\w+ ago\b|` +
	`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{10,}\b|(\b|_)[0-9a-f]{8,}\b|(\b|_)[a-z]*(\d+[a-z]+){2,}\d*\b`)

// Steady returns a text with a # for each part that looks as if it would differ on another run.
func Steady(said string) string {
	if !strings.ContainsAny(said, "0123456789") {
		return said
	}
	return unsteady().ReplaceAllString(said, "#")
}
