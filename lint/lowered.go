package lint

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Lowering is one way in which settings make the linter say less than others.
type Lowering struct {
	// Before and After identify it.
	Before, After string
	Message       string
	// HasReason is set for the ignore of a rule on one tool, which says why itself.
	HasReason bool
}

// LoweredFrom returns each way in which c is laxer than old.
func (c Config) LoweredFrom(old Config) (found []Lowering) {
	moved := func(what, before, after string) {
		found = append(found, Lowering{Before: what + " " + before, After: after, Message: fmt.Sprintf("%s went from %s to %s", what, before, after)})
	}
	if was, is := cmp.Or(old.FailOn, Error), cmp.Or(c.FailOn, Error); !was.AtLeast(is) {
		moved("lint.failOn", string(was), string(is))
	}
	if was, is := old.targetNames(), c.targetNames(); slices.ContainsFunc(was, func(t string) bool { return !slices.Contains(is, t) }) {
		moved("lint.targets", text.List(was), text.List(is))
	}
	if old.Strict && !c.Strict {
		moved("lint.preset", "strict", "default")
	}
	// What the targets and the preset take away has been said once.
	alike := c
	alike.Targets, alike.Strict = old.Targets, old.Strict
	for _, rule := range All() {
		if was, is := old.level(rule), alike.level(rule); !is.AtLeast(was) {
			moved("the lint rule "+rule.ID, string(was), string(is))
		} else if was, is := old.limit(rule), c.limit(rule); is > was && old.level(rule) != Off {
			moved("the limit of "+rule.ID, strconv.Itoa(was), strconv.Itoa(is))
		}
	}
	return slices.Concat(found, c.newIgnores(old), c.Baseline.growth(old.Baseline))
}

func (c Config) targetNames() []string {
	if c.Targets == nil {
		return []string{string(WebMCP)}
	}
	return value.From(c.Targets).Texts()
}

func (c Config) newIgnores(old Config) (found []Lowering) {
	for _, ig := range c.Ignore {
		if !slices.ContainsFunc(old.Ignore, func(was *Ignore) bool { return was.rule == ig.rule && (was.tool == "" || was.tool == ig.tool) }) {
			message := fmt.Sprintf("the lint rule %s is now ignored on %s", ig.rule, cmp.Or(ig.tool, "every tool"))
			found = append(found, Lowering{After: "ignore " + ig.rule + " " + ig.tool, Message: message, HasReason: ig.tool != ""})
		}
	}
	return found
}

func (b Baseline) growth(old Baseline) []Lowering {
	before := old.standing()
	var added []string
	for _, known := range b {
		if known.Params = cmp.Or(known.Params, math.MaxInt); !before.take(known) {
			added = append(added, known.Rule+" on "+known.Tool+known.At)
		}
	}
	if added == nil {
		return nil
	}
	slices.Sort(added)
	return []Lowering{{After: strings.Join(added, "\n"), Message: "the lint baseline now also lets stand " + text.List(added)}}
}
