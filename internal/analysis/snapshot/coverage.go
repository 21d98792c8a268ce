package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
)

// Point is one thing about a tool that some scenarios hold.
type Point struct {
	Tool, What string
	IsRefusal  bool
}

const succeeds = "a call that succeeds"

// Coverage returns what scenarios hold of a contract's tools: a success, one with each parameter, enum value and bound, each kind of refusal,
// and each read that follows a write.
func Coverage(scenarios []*snapfile.Scenario, tools *contract.Contract) map[Point]bool {
	points, slots := map[Point]bool{}, map[string][]*invent.Slot{}
	for _, t := range tools.Tools {
		slots[t.Name] = invent.Slots(t)
	}
	for _, s := range scenarios {
		lastWrite := ""
		for _, step := range s.Steps {
			if tools.Tool(step.Tool) == nil {
				continue
			}
			if step.IsRefused() {
				points[Point{step.Tool, kindOfRefusal(step), true}] = true
				continue
			}
			points[Point{Tool: step.Tool, What: succeeds}] = true
			for _, slot := range slots[step.Tool] {
				for _, what := range pointsOf(slot, step.Args.At(slot.Path...)) {
					points[Point{Tool: step.Tool, What: what}] = true
				}
			}
			if !isReadOnly(tools, step.Tool) {
				lastWrite = step.Tool
			} else if lastWrite != "" {
				points[Point{Tool: lastWrite, What: step.Tool + " after it"}] = true
			}
		}
	}
	return points
}

func pointsOf(slot *invent.Slot, given *value.Value) []string {
	if given == nil {
		return nil
	}
	least, most := slot.Bounds()
	if value.Contains(slot.Choices(), given) || value.Equal(given, least) || value.Equal(given, most) || given.Kind() == value.Bool {
		return []string{"a value of " + slot.Name(), fmt.Sprintf("%s as %s", slot.Name(), given)}
	}
	return []string{"a value of " + slot.Name()}
}

var particulars = text.Regexp(`<\*>|[\w:.-]*\d[\w:.-]*`)

// kindOfRefusal returns a refusal less its numbers, and what it repeats of the call.
func kindOfRefusal(step snapfile.Step) string {
	words := step.Said.Get(snapfile.Refused).Text()
	value.WalkScalars(step.Args, func(_ value.Path, given *value.Value) {
		if len(given.Str()) > 2 {
			words = strings.ReplaceAll(words, given.Str(), "#")
		}
	})
	return particulars().ReplaceAllString(words, "#")
}

// Uncovered names the tools that a snapshot never calls with success.
func Uncovered(file *snapfile.File, tools *contract.Contract) (names []string) {
	points := Coverage(file.Scenarios, tools)
	for _, t := range tools.Tools {
		if !points[Point{Tool: t.Name, What: succeeds}] && !slices.Contains(names, t.Name) {
			names = append(names, t.Name)
		}
	}
	return names
}
