package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
)

// Revision is one way in which a snapshot holds something else than an earlier one did.
type Revision struct {
	Tool, Message string
	Old, New      *value.Value
	// IsLooser is set where it holds less, and not just another value.
	IsLooser bool
	Location source.Location
}

// Revisions returns each kind of change once, and then the steps that are gone. Those of a tool that is gone do not count.
func Revisions(before, after *snapfile.File, tools *contract.Contract) (revisions []Revision) {
	earlier, told := map[string]placed{}, map[string]bool{}
	for _, step := range placedSteps(before, tools) {
		earlier[step.place] = step
	}
	c, added := comparer{known: knownTools(before), isOfFiles: true}, map[string]int{}
	for _, step := range placedSteps(after, tools) {
		old, isPaired := earlier[step.place]
		if delete(earlier, step.place); !isPaired {
			added[step.scenario]++
			continue
		}
		now := &played{Scenario: snapfile.Scenario{Steps: []snapfile.Step{step.Step}}}
		for _, change := range c.compare(&snapfile.Scenario{Steps: []snapfile.Step{old.Step}}, now) {
			subject := cmp.Or(change.subject, step.Name(), step.scenario)
			revision := Revision{subject, change.message(), change.old, change.new, change.loosens(tools), step.Location}
			if what := fmt.Sprint(change.kind, subject, generalised(change.path), revision.IsLooser); !told[what] {
				told[what], revisions = true, append(revisions, revision)
			}
		}
	}
	return append(revisions, lostSteps(earlier, added, tools)...)
}

func (c change) loosens(tools *contract.Contract) bool {
	switch c.kind {
	case OutcomeChanged:
		return true
	case ToolGone:
		return tools.Tool(c.subject) != nil
	case ValueChanged, RouteChanged:
		return c.new == nil || isWild(c.new) && c.new.Str() != markedValue && !fits(c.old, c.new)
	}
	return false
}

// lostSteps tells of each tool's or case's scenarios that have lost steps. It is looser unless as many others have come.
func lostSteps(lost map[string]placed, added map[string]int, tools *contract.Contract) (revisions []Revision) {
	places := map[string][]string{}
	for place, step := range lost {
		if step.covers != "" && (isRoute(step.covers) || tools.Tool(step.covers) != nil) { // a case's own changes are told as that
			places[step.scenario] = append(places[step.scenario], place)
		}
	}
	for _, scenario := range slices.Sorted(maps.Keys(places)) {
		count := len(places[scenario])
		revisions = append(revisions, Revision{
			Tool: scenario, Message: fmt.Sprintf("its scenarios have lost %s, and gained %d", text.Count(count, "step"), added[scenario]),
			Old: value.Strings(slices.Sorted(slices.Values(places[scenario]))), IsLooser: count > added[scenario],
		})
	}
	return revisions
}

// placed is a step, or a scenario's start, with what tells it from any other: its call, and those before it that may have changed something.
type placed struct {
	snapfile.Step
	scenario, covers, place string
}

func placedSteps(file *snapfile.File, tools *contract.Contract) (all []placed) {
	counts := map[string]int{}
	for _, s := range file.Scenarios {
		way := s.Name() + " " + s.URL
		start := snapfile.Step{Said: value.EmptyObject, Page: s.Page, Location: s.Location}
		for _, step := range slices.Concat([]snapfile.Step{start}, s.Steps) {
			if step.Tool != "" && tools.Tool(step.Tool) == nil {
				continue
			}
			// An update may move a scenario's dates.
			place := value.Str(way + step.Name() + date().ReplaceAllString(step.Args.String(), "")).Digest()
			counts[place]++
			all = append(all, placed{step, s.Name(), s.Covers, fmt.Sprint(place, counts[place])})
			if !isReadOnly(tools, step.Tool) && !step.Invalid {
				way = place
			}
		}
	}
	return all
}
