package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"toolpact/grade"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/text"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// sheet collects one Evidence.
type sheet struct {
	*comparison
	Evidence
	old, new *eval.Tally
	broke    map[string]int
	// departures holds, for each case, where the first run that broke went otherwise, or else the first that scores less.
	departures map[string]*departure
	// failedBefore holds each case with each tool whose calls all failed in some old recording of it.
	failedBefore map[[2]string]bool
	kept         pairs
}

func (c *comparison) newSheet(method Method, source runs.Source) *sheet {
	return &sheet{
		comparison: c, Evidence: Evidence{Method: method, Source: source},
		old: eval.NewTally(source, c.Input.Old.Suite), new: eval.NewTally(source, c.Input.New.Suite),
		broke: map[string]int{}, failedBefore: map[[2]string]bool{},
		departures: map[string]*departure{}, kept: pairs{most: c.Keep, models: map[string]*suite.Result{}},
	}
}

func (s *sheet) add(tally *eval.Tally, r *suite.Result) {
	if r.Score == nil && !r.Unfinished() { // a script with no domain: playable or not
		r.Score = new(0.0)
		if r.Passed {
			r.Score = new(100.0)
		}
	}
	tally.Add(r)
	if s.Progress != nil {
		s.Progress()
	}
	if s.tools[r.Case] == nil {
		s.tools[r.Case] = map[string]bool{}
	}
	for i := range r.Steps {
		if tool := r.Steps[i].Tool; tool != "" {
			s.tools[r.Case][tool] = true
		}
	}
}

// both is one run graded under each version.
type both struct {
	old, new *suite.Result
	// departure is set if it does worse. It is found at once, as the run's values do not last.
	departure *departure
}

func bothOf(was, is *suite.Result) both {
	b := both{old: was, new: is}
	if was.Passed && !is.Passed || was.Score != nil && is.Score != nil && *is.Score < *was.Score {
		b.departure = departureOf(was, is)
	}
	return b
}

func (s *sheet) addBoth(b both) {
	// The same calls under both versions are evidence, whichever prompt they answered.
	b.old.LeftOut, b.new.LeftOut = "", ""
	s.add(s.old, b.old)
	s.add(s.new, b.new)
	id, hasBroken := b.new.Case, b.old.Passed && !b.new.Passed
	if hasBroken {
		s.Broke++
		s.broke[id]++
	} else if b.new.Passed && !b.old.Passed {
		s.Mended++
	}
	if hasBroken && s.broke[id] == 1 || s.departures[id] == nil {
		s.departures[id] = b.departure
	}
	s.kept.addReplay(Pair{b.old, b.new})
}

// file adds the sheet to the report, unless no case has runs on both sides.
func (s *sheet) file() {
	before, after := s.old.Summary(), s.new.Summary()
	s.Evidence.Old, s.Evidence.New = Overall{before.Totals, before.PassK, before.Agents}, Overall{after.Totals, after.PassK, after.Agents}
	isOfOthers := s.Method == Recordings && s.Source == runs.Agent && s.Agents.AreDisjoint()
	for side, summary := range map[string]*eval.Summary{"old": before, "new": after} {
		if summary.TooManyUnfinished() && (s.unusable == "" || side == "new") {
			s.unusable = fmt.Sprintf("%d of the %s version's %s did not finish; record them again",
				summary.Incomplete, side, text.Count(summary.Runs+summary.Incomplete, "run"))
		}
	}
	oldCases := map[string]*eval.CaseSummary{}
	for _, c := range before.Cases {
		oldCases[c.ID] = c
	}
	var paired []grade.Paired
	for _, now := range after.Cases {
		was := oldCases[now.ID]
		if was == nil || was.Runs == 0 || now.Runs == 0 {
			continue
		}
		c := &Case{ID: now.ID, MustPass: now.MustPass, Old: was.Totals, New: now.Totals, Broke: s.broke[now.ID]}
		if c.Dropped() && !isOfOthers {
			at := s.departures[c.ID]
			if c.Failure = newFailure(was, now); at != nil {
				c.Failure = cmp.Or(at.failure, c.Failure)
			}
			c.Causes = s.causes(c, at)
		}
		s.Cases, paired = append(s.Cases, c), append(paired, grade.Paired{Old: was.Trials, New: now.Trials})
	}
	slices.SortStableFunc(s.Cases, func(a, b *Case) int {
		return cmp.Or(b.Broke-a.Broke, cmp.Compare(a.New.PassRate-a.Old.PassRate, b.New.PassRate-b.Old.PassRate), cmp.Compare(a.New.Score-a.Old.Score, b.New.Score-b.Old.Score))
	})
	if s.Method == Recordings && s.Source == runs.Agent && !isOfOthers {
		if each := byAgent(before.Agents, after.Agents); each != nil {
			paired, s.fallen = slices.Concat(each...), fallenAgent(after.Agents, each)
		}
		s.Shift = new(grade.Compare(paired))
	}
	for _, c := range after.Cases {
		if c.MustPass && c.Passed < c.Runs && !isOfOthers {
			s.mustPassFailed = append(s.mustPassFailed, c.ID)
		}
	}
	if s.Cases != nil {
		s.Pairs = s.kept.all()
		s.Report.Evidence = append(s.Report.Evidence, &s.Evidence)
	}
}

// scripts plays each case's script under both versions.
func (c *comparison) scripts(context.Context) error {
	s := c.newSheet(Scripts, runs.Script)
	var neither []error
	for _, newCase := range c.New.Suite.Cases {
		if !c.Old.Suite.Has(newCase.ID) {
			continue
		}
		oldCase, _ := c.Old.Suite.Case(newCase.ID)
		was, oldErr := oldCase.TryScript()
		is, newErr := newCase.TryScript()
		switch {
		case was.Unplayed != "" || is.Unplayed != "":
		case was.Passed || is.Passed:
			s.addBoth(bothOf(was, is))
		case c.Shared != nil || c.New.Runs != nil:
			// There are runs to go by, and such cases need no script.
		case oldErr != nil && newErr != nil:
			neither = append(neither, newErr)
		default:
			s.addBoth(bothOf(was, is))
		}
	}
	s.file()
	return errors.Join(neither...)
}

func (c *comparison) sheets(method Method) map[runs.Source]*sheet {
	return map[runs.Source]*sheet{runs.Agent: c.newSheet(method, runs.Agent), runs.Script: c.newSheet(method, runs.Script)}
}

// replay plays the same runs under both versions.
func (c *comparison) replay(ctx context.Context) error {
	sheets := c.sheets(Replay)
	err := runs.Each(ctx, runs.Files{Store: c.SharedStore, Paths: c.Shared, KeepValues: c.Keep > 0}, func(run *runs.Run) (b both, err error) {
		// A case of only one version is listed as added or removed.
		if c.Old.Suite.Has(run.Case) != c.New.Suite.Has(run.Case) || !c.wants(run) {
			return b, nil
		}
		if b.old, err = c.Old.Suite.Grade(run); err == nil {
			b.new, err = c.New.Suite.Grade(run)
		}
		if err == nil && c.Replays != nil {
			b.new, err = c.Replays(run, b.old, b.new)
		}
		if err == nil && b.new != nil {
			b = bothOf(b.old, b.new)
		}
		return b, err
	}, func(b both) {
		if b.new != nil {
			sheets[b.old.Source].addBoth(b)
		}
	})
	sheets[runs.Script].file()
	sheets[runs.Agent].file()
	return err
}

func (s *sheet) noteFailures(r *suite.Result) {
	for i := range r.Steps {
		tool := r.Steps[i].Tool
		if r.Steps[i].Error != nil && !slices.ContainsFunc(r.Steps, func(e runs.Entry) bool { return e.Tool == tool && e.Error == nil }) {
			s.failedBefore[[2]string{r.Case, tool}] = true
		}
	}
}

func (c *comparison) wants(run *runs.Run) bool {
	return c.Only == nil || run.Case == "" || slices.Contains(c.Only, run.Case)
}

// recordings grades each side's own runs under its own contract.
func (c *comparison) recordings(ctx context.Context) error {
	sheets := c.sheets(Recordings)
	each := func(side Side, accepted eval.Breaks, add func(*sheet, *suite.Result)) error {
		return runs.Each(ctx, runs.Files{Store: side.Store, Paths: side.Runs, KeepValues: c.Keep > 0}, func(run *runs.Run) (*suite.Result, error) {
			if !c.wants(run) || !c.Agents.takes(run) {
				return nil, nil
			}
			return accepted.Grade(side.Suite, run)
		}, func(r *suite.Result) {
			if r != nil {
				add(sheets[r.Source], r)
			}
		})
	}
	oldErr := each(c.Input.Old, eval.Breaks{}, func(s *sheet, r *suite.Result) {
		s.add(s.old, r)
		s.kept.addOld(r)
		s.noteFailures(r)
	})
	c.recorded = map[string]bool{}
	newErr := each(c.Input.New, c.Accepted, func(s *sheet, r *suite.Result) {
		s.add(s.new, r)
		s.kept.recorded.Add(r, c.Keep)
		c.recorded[r.Case] = c.recorded[r.Case] || r.Counts()
	})
	sheets[runs.Script].file()
	sheets[runs.Agent].file()
	return errors.Join(oldErr, newErr)
}
