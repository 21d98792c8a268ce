package snapshot

import (
	"context"
	"slices"
	"strings"
	"time"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
)

const (
	// plays is how often each scenario is played, to see what differs from run to run.
	plays = 3
	// apart is how far the page's clock moves between them, so that each of its hands does.
	apart = 7*time.Minute + 13*time.Second
)

// recorder notes what scenarios do.
type recorder struct {
	*Player
	shapesOnly bool
	// cut holds, for each scenario that was cut short, the step that did not go the same way each time.
	cut []string
}

// record plays scenarios, and returns them with what held each time. One that cannot start is nil.
// What they say already is what an earlier snapshot held.
func (r *recorder) record(ctx context.Context, scenarios []*snapfile.Scenario) ([]*snapfile.Scenario, error) {
	all := make([][]*played, len(scenarios))
	for round := range plays {
		for i, s := range scenarios {
			got, err := r.play(ctx, s, timing{ahead: time.Duration(round) * apart})
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], got)
		}
		// A server's clock must have moved on too.
		if round == 0 && len(scenarios) > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
		}
	}
	recorded := make([]*snapfile.Scenario, len(scenarios))
	for i, s := range scenarios {
		recorded[i] = r.merge(s, all[i])
	}
	return recorded, nil
}

func (r *recorder) merge(earlier *snapfile.Scenario, all []*played) *snapfile.Scenario {
	s := all[0].Scenario
	s.Steps = nil
	var ok bool
	if s.Page, ok = r.commonPage(earlier.Page, all, func(p *played) snapfile.Page { return p.Page }); !ok {
		return nil
	}
	for i, step := range earlier.Steps {
		var said []*value.Value
		for _, got := range all {
			if i < len(got.Steps) && got.Steps[i].IsRefused() == all[0].Steps[min(i, len(all[0].Steps)-1)].IsRefused() {
				said = append(said, got.Steps[i].Said)
			} else {
				break
			}
		}
		if ok = len(said) == len(all); ok {
			step.Page, ok = r.commonPage(step.Page, all, func(p *played) snapfile.Page { return p.Steps[i].Page })
		}
		if !ok {
			r.cut = append(r.cut, step.Name()+" in "+s.Name())
			if step.Tool == "" && i > 0 { // a form that this step was to submit has answered only at times
				s.Steps = s.Steps[:i-1]
			}
			break
		}
		step.Said = r.held(step, said)
		s.Steps = append(s.Steps, step)
	}
	return &s
}

// commonPage is not ok where the plays had other tools on offer, or no page at all.
func (r *recorder) commonPage(earlier snapfile.Page, all []*played, of func(*played) snapfile.Page) (page snapfile.Page, ok bool) {
	page = of(all[0])
	var routes []*value.Value
	for _, got := range all {
		if of(got).Route == "" || !r.shapesOnly && !slices.Equal(of(got).Tools, page.Tools) {
			return page, false
		}
		routes = append(routes, value.Str(of(got).Route))
	}
	if page.Route = common(routes, value.Str(earlier.Route)).Str(); r.shapesOnly {
		page = snapfile.Page{Route: strings.ReplaceAll(contract.Generalised(page.Route), ":id", anyPart)}
	}
	return page, true
}

func (r *recorder) held(earlier snapfile.Step, said []*value.Value) *value.Value {
	var held *value.Value
	if r.shapesOnly && !earlier.Invalid {
		held = shapeOf(said, earlier.Said)
	} else {
		plain := common(said, earlier.Said)
		held = keepingMoments(withoutMoments(plain, r.Now()), plain, earlier.Said)
	}
	return rewritten(held, nil, func(at value.Path, part *value.Value) *value.Value {
		if isMarked(r.Site.Changing, earlier.Tool, at) {
			return value.Str(markedValue)
		} else if len(at) > 1 && part.Kind() == value.Number && explore.IsTiming(at[len(at)-1]) {
			return markFor(value.Number)
		}
		return nil
	})
}

// keepingMoments takes back each mark for a time that was the same in the earlier snapshot, and so is not the time now.
func keepingMoments(marked, plain, earlier *value.Value) *value.Value {
	return rewritten(marked, nil, func(at value.Path, _ *value.Value) *value.Value {
		if was := earlier.At(at...); was != nil && value.Equal(was, plain.At(at...)) {
			return plain.At(at...)
		}
		return nil
	})
}

// spreadMarks gives a value the mark that it fits at the same place of another of its tool's answers.
// A value with few choices, such as a tip of the day, is now and then the same in each play by chance. Most of its like then have a mark.
func spreadMarks(scenarios []*snapfile.Scenario) {
	marks, majority := map[string][]*value.Value{}, map[string]int{}
	eachPart := func(change func(place string, part *value.Value) *value.Value) {
		for _, s := range scenarios {
			for i := range s.Steps {
				step := &s.Steps[i]
				step.Said = rewritten(step.Said, nil, func(at value.Path, part *value.Value) *value.Value {
					if len(at) == 1 && slices.Contains(wholeMarks, part.Str()) {
						return part // one such answer must not blank all of the tool's
					}
					return change(step.Tool+" "+generalised(at), part)
				})
			}
		}
	}
	eachPart(func(place string, part *value.Value) *value.Value {
		if !isWild(part) || part.Str() == markedValue {
			majority[place]--
		} else if majority[place]++; !value.Contains(marks[place], part) {
			marks[place] = append(marks[place], part)
		}
		return nil
	})
	eachPart(func(place string, part *value.Value) *value.Value {
		if isWild(part) || majority[place] < 0 || invent.LooksLikeID(part.Str()) { // an id is never the same by chance
			return nil
		}
		if i := slices.IndexFunc(marks[place], func(mark *value.Value) bool { return fits(mark, part) }); i >= 0 {
			return marks[place][i]
		}
		return nil
	})
}
