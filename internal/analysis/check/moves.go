package check

import (
	"maps"
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/spec/config"
)

// findMoves finds the cases that have left a suite for another of the same contract, as when a suite is split.
func (r *revision) findMoves(now *config.Project) {
	r.moved = map[*config.Suite]map[string]*config.Suite{}
	for _, heir := range now.Suites {
		old := r.was[heir]
		siblings := slices.DeleteFunc(slices.Clone(now.Suites), func(s *config.Suite) bool {
			return s == heir || !config.SamePath(s.Contract, heir.Contract) || s.Domain != heir.Domain
		})
		if old == nil || old.Cases == nil || len(siblings) == 0 {
			continue
		}
		had, kept := caseIDs(r.store, old), caseIDs(r.now, heir)
		r.moved[old] = map[string]*config.Suite{}
		for _, s := range siblings {
			itsOwn := caseIDs(r.store, r.was[s])
			for id := range caseIDs(r.now, s) {
				if had[id] && !kept[id] && !itsOwn[id] {
					r.moved[old][id] = s
				}
			}
		}
	}
}

func caseIDs(store source.Store, s *config.Suite) map[string]bool {
	ids := map[string]bool{}
	if s != nil {
		for _, c := range loadableCases(store, s.Cases) {
			ids[c.ID] = true
		}
	}
	return ids
}

// donors returns the revision's other suites that s has taken cases from.
func (r *revision) donors(s *config.Suite) []*config.Suite {
	return slices.DeleteFunc(slices.Clone(r.then.Suites), func(old *config.Suite) bool {
		return !slices.Contains(slices.Collect(maps.Values(r.moved[old])), s)
	})
}

// answersFor reports whether today's suite is where a case of the old one should be found.
func (c *comparison) answersFor(id string) bool {
	if to := c.moved[c.old][id]; to != nil {
		return to == c.today
	}
	return c.was[c.today] == c.old
}
