package weaken

import (
	"slices"

	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/pattern"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
)

// Cases reports each case or check of before that after lacks. Both are read
// against today's contract, with the renames among its changes undone.
func Cases(before, after []*suite.Case, tools *contract.Contract, changes []diff.Change, at source.Location) (found []diff.Change, err error) {
	defer pattern.Recover(&err)
	names := newNames(tools, changes)
	byID, byPrompt := map[string]*suite.Case{}, map[string][]*suite.Case{}
	for _, c := range after {
		byID[c.ID] = c
		byPrompt[c.Digest()] = append(byPrompt[c.Digest()], c)
	}
	for _, old := range before {
		f := findings{subject: old.ID, at: at}
		f.add(caseRemoved, old.Node, nil, "the case is no longer checked")
		if heir := byID[old.ID]; heir != nil {
			f = compareCase(old, heir, names)
		}
		// A case may live on under another id: those of webmcp-evals go by their position.
		renamed := func(c *suite.Case) bool { return compareCase(old, c, names).changes == nil }
		if f.changes != nil && (byID[old.ID] == nil || old.Unnamed) && slices.ContainsFunc(byPrompt[old.Digest()], renamed) {
			continue
		}
		found = append(found, f.changes...)
	}
	return found, nil
}

// caseDiff compares two versions of a case.
type caseDiff struct {
	findings
	names
	old, now *suite.Case
}

func compareCase(old, now *suite.Case, names names) findings {
	d := caseDiff{findings{subject: old.ID, at: now.File.Locate(now.Node.Pos())}, names, old, now}
	if value.Equal(old.Node, now.Node) && value.Equal(old.State, now.State) {
		return d.findings
	}
	if old.MustPass && !now.MustPass {
		d.loosened("mustPass", value.True, nil, "it is no longer a case that must pass")
	}
	if old.HasScript() && !now.HasScript() {
		d.loosened("script", old.Node.Get("script"), nil, "it no longer has a script to play")
	}
	d.calls()
	d.forbids()
	d.limits()
	d.endings()
	d.situation()
	for i := range d.changes {
		d.changes[i].Message = old.Conceal(now.Conceal(d.changes[i].Message))
	}
	return d.findings
}

func (d *caseDiff) loosened(key string, was, is *value.Value, format string, args ...any) {
	d.add(caseLoosened, value.List(value.Str(key), was), is, format, args...)
}

func (d *caseDiff) limits() {
	was, is := &d.old.Expect, &d.now.Expect
	strictestFirst := []grade.Extra{grade.NoExtra, grade.ExtraReads, grade.AnyExtra}
	if slices.Index(strictestFirst, is.Extra) > slices.Index(strictestFirst, was.Extra) {
		d.loosened("extra", value.Str(string(was.Extra)), value.Str(string(is.Extra)), "extra went from %s to %s", was.Extra, is.Extra)
	}
	if was.MaxCalls != nil && (is.MaxCalls == nil || is.MaxCalls.Int() > was.MaxCalls.Int()) {
		d.loosened("maxCalls", was.MaxCalls, is.MaxCalls, "maxCalls went from %s to %s", was.MaxCalls, is.MaxCalls.Or(value.Str("none")).Text())
	}
}

// endings compares what is asked of the final state, view and page.
func (d *caseDiff) endings() {
	was, is := &d.old.Expect, &d.now.Expect
	lost := func(key string) {
		before, after := d.old.Node.At("expect", key), d.now.Node.At("expect", key)
		d.loosened(key, before, after, "expect.%s no longer asks all that it did: %s", key, text.Brief(before))
	}
	if exact := d.now.ScriptState(); !is.State.Implies(was.State) && (exact == nil || !was.State.Match(exact)) {
		lost("state")
	}
	if d.old.StateFromScript && !d.now.StateFromScript {
		lost("state")
	} else if exact := d.old.ScriptState(); exact != nil && d.now.Err == nil && !value.Equal(exact, d.now.ScriptState()) {
		d.loosened("state", value.Str(exact.Digest()), value.Str(d.now.ScriptState().Digest()), "the script, whose end is the expected state, ends otherwise")
	}
	isLost := func(said *grade.Matcher) bool {
		return !slices.ContainsFunc(is.Said, func(now *grade.Matcher) bool { return now.Implies(said) })
	}
	if slices.ContainsFunc(was.Said, isLost) {
		lost("said")
	}
	if !is.View.Implies(was.View) {
		lost("ui")
	}
	if !d.now.Route.Implies(d.old.Route) {
		lost("route")
	}
	if len(value.Diff(d.old.Tools, d.now.Tools.Pick(d.old.Tools.Keys()...))) > 0 && d.old.Tools.Len() > 0 {
		lost("tools")
	}
	for _, check := range d.old.Page {
		if !slices.ContainsFunc(d.now.Page, func(c cases.PageCheck) bool { return c.Selector == check.Selector && c.Expect.Implies(check.Expect) }) {
			d.loosened("page "+check.Selector, check.Expect.Spec, d.now.Node.At("expect", "page"), "it asks less of %s on the page", check.Selector)
		}
	}
}

// situation lists for review what no rule can call stricter or laxer.
func (d *caseDiff) situation() {
	for _, key := range []string{"prompt", "messages", "state", "now", "url", "setup", "person", "script"} {
		was, is := d.old.Node.Get(key), d.now.Node.Get(key)
		if key == "state" {
			was, is = d.old.State, d.now.State
		}
		if !value.Equal(was, is) {
			d.add(caseChanged, value.List(value.Str(key), was), is, "the case's %s changed", key)
		}
	}
}
