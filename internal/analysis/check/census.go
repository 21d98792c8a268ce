package check

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	source        runs.Source
	copies        int
	counts, stale bool
}

// evidence is the recorded runs of both versions.
type evidence struct {
	// oldRuns, in oldStore, are those of the revision that can be graded.
	oldRuns     []string
	oldStore    source.Store
	then, today map[runPrint]tallied
}

// evidence counts the runs of both versions, and reports the cases that have fewer.
func (c *comparison) evidence(ctx context.Context, old *suite.Suite) (e evidence, err error) {
	e.oldStore, e.oldRuns = c.store.OrDisk(), c.old.Runs
	if e.then, err = c.census(ctx, e.oldStore, e.oldRuns, old); err != nil {
		if len(c.moved[c.old]) == 0 && c.report.Note == "" {
			c.report.Note = "some runs are not compared, because they do not load at " + c.name
		}
		e.oldStore, e.oldRuns = gradableRuns(e.oldStore, e.oldRuns, old)
		if e.then, err = c.census(ctx, e.oldStore, e.oldRuns, old); err != nil {
			return e, err
		}
	}
	if e.today, err = c.census(ctx, c.now, c.today.Runs, c.loaded); err != nil {
		return e, err
	}
	c.weakened(weaken.Runs(c.at, e.turnover(runs.Agent)))
	c.weakened(weaken.Runs(c.at, e.turnover(runs.Script)))
	return e, nil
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
		f.source = runs.Source(strings.Clone(string(run.Source)))
		if run.Case == "" {
			return f, nil
		}
		if _, err := of.Case(run.Case); err != nil || !c.loaded.Has(run.Case) {
			return f, err
		}
		r, err := c.breaks(c.today).Grade(c.loaded, run)
		if err == nil {
			f.counts, f.stale = r.Counts(), r.Stale
		}
		return f, err
	}, func(f found) {
		f.copies = all[f.print].copies + 1
		all[f.print] = f.tallied
	})
}

// turnover counts the lost runs of one source. An agent's run may replace a script's, but not the other way round.
func (e *evidence) turnover(of runs.Source) map[string]weaken.Turnover {
	byCase := map[string]weaken.Turnover{}
	inOrder := slices.SortedFunc(maps.Keys(e.then), func(a, b runPrint) int { return bytes.Compare(a[:], b[:]) })
	for _, id := range inOrder {
		run := e.then[id]
		if lost := run.copies - e.today[id].copies; run.counts && run.source == of && lost > 0 {
			t := byCase[run.caseID]
			t.Lost += lost
			if run.stale {
				t.LostStale += lost
			}
			t.LostDigest = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, t.LostDigest, id, run.copies, lost)))
			byCase[run.caseID] = t
		}
	}
	for id, run := range e.today {
		isNew := e.then[id].copies == 0 // a copy of a run is no new evidence
		if run.counts && isNew && (run.source == runs.Agent || of == runs.Script) {
			t := byCase[run.caseID]
			t.Gained++
			byCase[run.caseID] = t
		}
	}
	return byCase
}
