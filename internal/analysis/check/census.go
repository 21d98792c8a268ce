package check

import (
	"context"
	"crypto/sha256"
	"strings"

	"toolpact/internal/analysis/eval"
	"toolpact/internal/analysis/weaken"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

type runPrint [sha256.Size]byte

func fingerprint(run *runs.Run) runPrint { return sha256.Sum256(run.Line()) }

// tallied is one run of a census, and how it does under today's suite.
type tallied struct {
	caseID        string
	copies        int
	counts, stale bool
}

// census lists the runs of some files, however those are named or laid out.
func (c *comparison) census(ctx context.Context, store source.Store, paths []string, of *suite.Suite) (map[runPrint]tallied, error) {
	type found struct {
		print runPrint
		tallied
	}
	all := map[runPrint]tallied{}
	return all, runs.Each(ctx, runs.Files{Store: store, Paths: paths}, func(run *runs.Run) (found, error) {
		f := found{fingerprint(run), tallied{caseID: strings.Clone(run.Case)}}
		if run.Case == "" {
			return f, nil
		}
		if _, err := of.Case(run.Case); err != nil || !c.loaded.Has(run.Case) {
			return f, err
		}
		r, err := eval.Breaks(c.today.Accept).Grade(c.loaded, run)
		if err == nil {
			f.counts, f.stale = r.Counts(), r.Stale
		}
		return f, err
	}, func(f found) {
		f.copies = all[f.print].copies + 1
		all[f.print] = f.tallied
	})
}

func turnover(then, today map[runPrint]tallied) map[string]weaken.Turnover {
	byCase := map[string]weaken.Turnover{}
	for id, run := range then {
		if lost := run.copies - today[id].copies; run.counts && lost > 0 {
			t := byCase[run.caseID]
			t.Lost += lost
			if run.stale {
				t.LostStale += lost
			}
			byCase[run.caseID] = t
		}
	}
	for id, run := range today {
		if run.counts && then[id].copies == 0 { // a copy of a run is no new evidence
			t := byCase[run.caseID]
			t.Gained++
			byCase[run.caseID] = t
		}
	}
	return byCase
}
