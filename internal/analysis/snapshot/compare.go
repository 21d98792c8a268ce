package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/snapfile"
)

// Kind is what has changed.
type Kind string

// The kinds.
const (
	// OutcomeChanged is a call that was refused and succeeds, or the reverse.
	OutcomeChanged Kind = "outcome"
	ValueChanged   Kind = "value"
	RouteChanged   Kind = "route"
	ToolGone       Kind = "tool-gone"
	// ToolOffered is a known tool that is on offer where it was not.
	ToolOffered Kind = "tool-offered"
	// Unplayed is a step that could not be taken, and Unheld a script that the snapshot does not have.
	Unplayed Kind = "unplayed"
	Unheld   Kind = "unheld"
	// NotAllowed is a step that site.calls does not allow.
	NotAllowed Kind = "not-allowed"
)

// change is one way in which a scenario went otherwise.
type change struct {
	kind Kind
	// step is the index of the step, or -1 for the start.
	step int
	// path leads into what the step said. For the other kinds, subject is the tool, or why there was no step.
	path     value.Path
	subject  string
	old, new *value.Value
}

// comparer holds one play against its scenario.
type comparer struct {
	timing
	changing []config.Changing
	// known names the tools that the snapshot has seen on offer. It is nil where the tools on offer are not held.
	known map[string]bool
	// isOfFiles is set where what was got has marks too.
	isOfFiles bool
	// doubted are the changes with the page's clock put back. A date that changed then is not right now just for being the old one.
	doubted []change

	step    int
	tool    string
	changes []change
}

// compare returns the changes, up to the first after which the steps cannot be compared.
func (c comparer) compare(held *snapfile.Scenario, got *played) []change {
	if c.step = -1; got.Page.Route != "" {
		c.page(held.Page, got.Page)
	}
	for i, step := range held.Steps {
		c.step, c.tool = i, step.Tool
		if i >= len(got.Steps) {
			break
		}
		if now := got.Steps[i]; step.IsRefused() != now.IsRefused() {
			return append(c.changes, change{kind: OutcomeChanged, step: i, old: step.Said, new: now.Said})
		}
		c.value(nil, step.Said, got.Steps[i].Said)
		c.page(step.Page, got.Steps[i].Page)
	}
	if got.halt != "" {
		c.changes = append(c.changes, change{kind: got.haltKind, step: min(len(got.Steps), len(held.Steps)-1), subject: got.halt})
	}
	return c.changes
}

func (c *comparer) page(held, got snapfile.Page) {
	if old, now := value.Str(held.Route), value.Str(got.Route); !fits(old, value.Str(c.movedBack(got.Route, held.Route))) {
		c.changes = append(c.changes, change{kind: RouteChanged, step: c.step, old: old, new: now})
		return
	}
	for _, tool := range slices.Concat(held.Tools, got.Tools) {
		was, is := slices.Contains(held.Tools, tool), slices.Contains(got.Tools, tool)
		if was && !is {
			c.changes = append(c.changes, change{kind: ToolGone, step: c.step, subject: tool})
		} else if !was && c.known[tool] {
			c.changes = append(c.changes, change{kind: ToolOffered, step: c.step, subject: tool})
		}
	}
}

// value lets new fields through, and nothing else.
func (c *comparer) value(at value.Path, held, got *value.Value) {
	switch {
	case isMarked(c.changing, c.tool, at):
	case held.Get(eachKey) != nil && got.Kind() == value.Array:
		for i, item := range got.Items() {
			if !isCountOfRest(item) {
				c.value(at.To(strconv.Itoa(i)), held.Get(eachKey), item)
			}
		}
	case held.Kind() == value.Object && got.Kind() == value.Object:
		for _, m := range held.Members() {
			part := got.Get(m.Key)
			if m.Key == anyPart && part == nil {
				part = byNewIDs(got, held.Keys())
			}
			c.value(at.To(m.Key), m.Value, part)
		}
	case held.Kind() == value.Array && got.Kind() == value.Array && held.Len() == got.Len():
		for i, item := range held.Items() {
			c.value(at.To(strconv.Itoa(i)), item, got.Index(i))
		}
	case !c.scalarFits(at, held, got):
		c.changes = append(c.changes, change{kind: ValueChanged, step: c.step, path: at, old: held, new: got})
	}
}

func (c *comparer) scalarFits(at value.Path, held, got *value.Value) bool {
	switch {
	case c.isOfFiles:
		return fits(held, got) && (!isWild(got) || value.Equal(held, got))
	case held.Str() == markedValue: // the settings no longer mark it
		return false
	case held.Str() == markFor(value.String).Str() && got.Get(jsonKey) != nil:
		return true
	case c.moves == nil || got.Kind() != value.String || !date().MatchString(held.Str()):
		return fits(held, got)
	}
	when := c.timing
	isDoubted := slices.ContainsFunc(c.doubted, func(d change) bool { return d.step == c.step && slices.Equal(d.path, at) })
	if fits(held, got) {
		return !isDoubted
	} else if isDoubted && when.argDays == 0 { // it does not follow the page's clock, so it can only follow the calendar
		when.moves = when.moves[:1]
	}
	return fits(held, value.Str(when.movedBack(got.Str(), held.Str())))
}

// inResult returns a path into what a step said as a user would write it: from the result, and through JSON in text.
func inResult(at value.Path) value.Path {
	return slices.DeleteFunc(slices.Clone(at[min(1, len(at)):]), func(token string) bool { return token == jsonKey })
}

// isMarked reports whether the settings call a part of a tool's answer changing.
func isMarked(changing []config.Changing, tool string, at value.Path) bool {
	return len(at) > 0 && slices.ContainsFunc(changing, func(c config.Changing) bool { return c.Covers(tool, inResult(at)) })
}

// generalised spells a path with * for each index.
func generalised(at value.Path) string {
	tokens := slices.Clone(at)
	for i, token := range tokens {
		if isIndex(token) {
			tokens[i] = "*"
		}
	}
	return strings.Join(tokens, ".")
}

func (c change) message() string {
	switch c.kind {
	case OutcomeChanged:
		if refusal := c.new.Get(snapfile.Refused); refusal != nil {
			return "it succeeded, and is now refused with " + shown(refusal)
		}
		return fmt.Sprintf("it was refused with %s, and now gives %s", shown(c.old.Get(snapfile.Refused)), shown(c.new.Get(snapfile.Result)))
	case RouteChanged:
		return fmt.Sprintf("the route was %s, and is now %s", c.old.Str(), c.new.Str())
	case ToolGone:
		return c.subject + " is no longer on offer"
	case ToolOffered:
		return c.subject + " is now on offer, where it was not"
	case ValueChanged:
		return c.valueMessage()
	}
	return c.subject
}

func (c change) valueMessage() string {
	name := map[string]string{snapfile.Result: "the result", snapfile.Content: "the further content", snapfile.Refused: "the refusal"}[c.path[0]]
	if inner := inResult(c.path); len(inner) > 0 && c.path[0] == snapfile.Result {
		name = inner.String()
	}
	switch {
	case c.new == nil:
		return fmt.Sprintf("%s is gone; it was %s", name, shown(c.old))
	case c.old.Kind() == value.Array && c.new.Kind() == value.Array:
		name += " had " + text.Count(c.old.Len(), "item") + " and has " + text.Number(c.new.Len()) + "; it"
	}
	old, now := fromDifference(c.old.String(), c.new.String())
	return fmt.Sprintf("%s was %s, and is now %s", name, old, now)
}

const longestShown = 160

func shown(v *value.Value) string { return text.Clip(v.String(), longestShown) }

// fromDifference cuts two long texts to where they begin to differ.
func fromDifference(a, b string) (string, string) {
	const context = 40
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared > longestShown-context {
		a, b = "…"+strings.ToValidUTF8(a[shared-context:], ""), "…"+strings.ToValidUTF8(b[shared-context:], "")
	}
	return text.Clip(a, longestShown), text.Clip(b, longestShown)
}
