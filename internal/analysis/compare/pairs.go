package compare

import (
	"slices"

	"toolpact/internal/analysis/eval"
	"toolpact/internal/run/suite"
)

// Pair is a run under each version, to be shown side by side. Old is nil for a recording whose case has none on that side.
type Pair struct{ Old, New *suite.Result }

// pairs keeps the runs that a report can show.
type pairs struct {
	most int
	// changed and same hold replays, by whether their score or verdict moved.
	changed, same []Pair
	// recorded holds the new side's recordings, and models one of the old side's for each case, a passing one if there is any.
	recorded eval.Kept
	models   map[string]*suite.Result
}

func (p *pairs) addReplay(b Pair) {
	kept := &p.same
	if b.Old.Passed != b.New.Passed || b.Old.Score != nil && b.New.Score != nil && *b.Old.Score != *b.New.Score {
		kept = &p.changed
	}
	if len(*kept) < p.most {
		*kept = append(*kept, b)
	}
}

func (p *pairs) addOld(r *suite.Result) {
	if known := p.models[r.Case]; p.most > 0 && (known == nil || r.Passed && !known.Passed) {
		p.models[r.Case] = r
	}
}

func (p *pairs) all() []Pair {
	all := slices.Concat(p.changed, p.same)
	for _, passed := range []bool{false, true} {
		for _, r := range p.recorded.Results {
			if r.Passed == passed {
				all = append(all, Pair{p.models[r.Case], r})
			}
		}
	}
	return all
}
