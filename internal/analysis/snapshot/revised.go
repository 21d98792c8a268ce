package snapshot

import (
	"slices"
	"strconv"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/snapfile"
)

// Revision is one way in which a step of a snapshot holds something else than it did in an earlier one.
type Revision struct {
	Tool, Message string
	Old, New      *value.Value
	// IsLooser is set where a mark has taken the place of a value.
	IsLooser bool
	Location source.Location
}

// Revisions returns each kind of change once. A step is paired with the one that makes the same call, as many times, for the same tool or case.
func Revisions(before, after *snapfile.File) (revisions []Revision) {
	earlier, told := map[string]snapfile.Step{}, map[string]bool{}
	eachStep(before, func(key string, step snapfile.Step) { earlier[key] = step })
	known := knownTools(before)
	eachStep(after, func(key string, step snapfile.Step) {
		old, isPaired := earlier[key]
		if !isPaired {
			return
		}
		now := &played{Scenario: snapfile.Scenario{Steps: []snapfile.Step{step}}}
		for _, c := range (comparer{known: known, isOfFiles: true}).compare(&snapfile.Scenario{Steps: []snapfile.Step{old}}, now) {
			isLooser := c.kind == ValueChanged && isWild(c.new) && c.new.Str() != markedValue && fits(c.new, c.old)
			what := string(c.kind) + c.subject + strconv.FormatBool(isLooser)
			if c.subject == "" {
				what += step.Name() + generalised(c.path)
			}
			if !told[what] {
				told[what] = true
				revisions = append(revisions, Revision{step.Name(), c.message(), c.old, c.new, isLooser, step.Location})
			}
		}
	})
	return slices.Clip(revisions)
}

func eachStep(file *snapfile.File, visit func(key string, step snapfile.Step)) {
	counts := map[string]int{}
	for _, s := range file.Scenarios {
		for _, step := range s.Steps {
			key := s.Name() + " " + step.Key()
			counts[key]++
			visit(key+" "+strconv.Itoa(counts[key]), step)
		}
	}
}
