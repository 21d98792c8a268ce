package explore

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

const (
	// A situation is explored again after other writes, in which a tool that was refused may work.
	mostVisits = 4
	// Links to one route are taken again after writes, which may bring tools there.
	mostFollows = 3
	fitTries    = 12
)

// reach explores each scenario of the queue, and those that these lead to.
func (x *Explorer) reach() {
	for len(x.queue) > 0 && !x.IsSpent() {
		way := x.queue[0]
		x.queue = x.queue[1:]
		if n := len(way.Steps); n > 0 && way.Last().Offered != nil && !x.isWorthAVisit(x.situationOf(way.Last().Route, way.Last().Offered), way) {
			continue
		}
		if r := x.Play(way); !r.Broken && x.isWorthAVisit(r.Situation(), r.Scenario) {
			x.explore(r)
		}
	}
}

// writesIn names the tools that have changed something in a scenario.
func (x *Explorer) writesIn(s Scenario) (names []string) {
	for _, step := range s.Steps {
		if t := x.Tool(step.Tool); t != nil && step.Succeeded() && !t.Reads() && !t.Navigates() {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (x *Explorer) isWorthAVisit(name string, way Scenario) bool {
	s, writes := x.situation(name), x.writesIn(way)
	if s == nil {
		return true
	}
	if len(s.visits) >= mostVisits || slices.Contains(s.visits, strings.Join(writes, " ")) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(name)[min(1, len(strings.Fields(name))):], func(tool string) bool {
		t := x.Tool(tool)
		return t != nil && x.May(t.Tool) && (t.first == nil || t.Reads() && len(x.writesIn(*t.richest)) == 0 && len(writes) > 0)
	}) || x.visit.Route() == "" && slices.ContainsFunc(x.Tools, func(t *Tool) bool { return t.first == nil && x.May(t.Tool) })
}

// explore calls each tool of a situation: reads, then writes, then what leads away, and last what removes.
func (x *Explorer) explore(r *Run) {
	here := x.situation(r.Situation())
	isFirst := here == nil
	if isFirst {
		here = &Situation{Name: r.Situation(), Route: x.Generalised(r.At), Tools: target.Names(r.Offered), Way: r.Scenario}
		x.Situations = append(x.Situations, here)
	}
	here.visits = append(here.visits, strings.Join(x.writesIn(r.Scenario), " "))
	v := visit{x: x, run: r, here: here, stay: r.Scenario}
	var reads, writes, movers, removers []*Tool
	for _, declared := range r.Offered {
		switch t := x.Tool(declared.Name); {
		case !x.May(declared):
		case t.Removes():
			removers = append(removers, t)
		case t.Reads() && !t.Moves:
			reads = append(reads, t)
		case t.Navigates() || t.Moves:
			movers = append(movers, t)
		default:
			writes = append(writes, t)
		}
	}
	byNeed := func(a, b *Tool) int { return idsNeeded(a) - idsNeeded(b) }
	slices.SortStableFunc(reads, byNeed)
	slices.SortStableFunc(writes, byNeed)
	slices.SortStableFunc(movers, byNeed)
	v.noteRichest()
	v.current().readPage()
	v.callEach(reads, 0)
	if isFirst && len(x.writesIn(v.stay)) == 0 {
		here.firstReads = v.stay.Steps[len(here.Way.Steps):]
	}
	if isFirst {
		v.followLinks()
		v.move(movers)
	}
	done := x.writesIn(r.Scenario)
	writes = slices.DeleteFunc(writes, func(t *Tool) bool { return slices.Contains(done, t.Name) })
	// A second of each gives a list an order, and what was refused another chance.
	for further := range 2 {
		if v.callEach(writes, further) {
			v.current().readPage()
			v.callEach(reads, 0)
		}
	}
	v.noteRichest()
	if len(x.writesIn(v.stay)) > len(done) || !isFirst {
		v.followLinks()
		v.move(movers)
	}
	for _, t := range removers {
		if t.first == nil {
			v.call(t, 0, false)
		}
	}
}

// visit is the exploring of one situation.
type visit struct {
	x    *Explorer
	here *Situation
	// stay is the steps so far that keep to the situation. The run is nil once it has left that.
	stay Scenario
	run  *Run
}

func (v *visit) current() *Run {
	if v.run == nil || v.run.Broken {
		v.run = v.x.Play(v.stay)
		v.stay = v.run.Scenario
		v.run.readPage()
	}
	return v.run
}

func (r *Run) readPage() {
	seen := r.Inspect()
	r.learn(func(k *invent.Known) { k.LearnPage(seen) })
}

func (v *visit) noteRichest() {
	for _, name := range strings.Fields(v.here.Name) {
		if t := v.x.Tool(name); t != nil && (t.richest == nil || v.x.richness(v.stay) > v.x.richness(*t.richest)) {
			t.richest = new(v.stay)
		}
	}
}

// richness ranks scenarios by how much they have put into the site.
func (x *Explorer) richness(s Scenario) (score int) {
	for _, step := range s.Steps {
		if t := x.Tool(step.Tool); t != nil && step.Succeeded() && t.Changes() && !t.Removes() {
			score++
		}
	}
	return score + 10*len(x.writesIn(s))
}

// callEach reports whether any call succeeded and stayed in the situation.
func (v *visit) callEach(tools []*Tool, further int) (stayed bool) {
	for _, t := range tools {
		if further == 0 || t.first == nil || !t.Moves && t.Params().Len() > 0 {
			stayed = v.call(t, further, true) || stayed
		}
	}
	return stayed
}

// call looks for a call that works. One that leads to another situation is queued, and one that stays is kept if asked.
func (v *visit) call(t *Tool, further int, keep bool) (stayed bool) {
	if v.x.IsSpent() {
		return false
	}
	tries := fitTries
	if t.first != nil {
		tries = 4
	}
	if t.first == nil && t.Reads() {
		v.forage(t)
	}
	r := v.current()
	if step, ok := r.Fit(t.Name, further, tries); !ok {
		if t.Refusal == nil && step.Tool != "" && step.Code() != runs.Timeout {
			t.Refusal = new(r.With(step))
		}
		return false
	}
	if t.first == nil {
		t.first = new(r.Scenario)
	}
	t.leadsTo[further] = v.x.Generalised(r.At)
	return v.after(r, keep)
}

func (v *visit) after(r *Run, keep bool) (stayed bool) {
	stayed = r.Situation() == v.here.Name
	if !stayed {
		v.x.queue = append(v.x.queue, r.Scenario)
	}
	if stayed && keep {
		v.stay = r.Scenario
	} else {
		v.run = nil
	}
	return stayed
}

// move calls each tool that leads away, with one of its fixed values for each route that they lead to.
func (v *visit) move(movers []*Tool) {
	for _, t := range movers {
		choices := 1
		for _, s := range t.slots {
			choices = max(choices, min(len(s.Choices()), 8))
		}
		reached := map[string]bool{}
		for further := range choices {
			if route, isKnown := t.leadsTo[further]; !isKnown || !reached[route] {
				v.call(t, further, true)
				reached[t.leadsTo[further]] = true
			}
		}
	}
}

// followLinks queues a click on one link to each route that is new, or has not been seen after a write.
func (v *visit) followLinks() {
	r := v.current()
	isPristine, taken := len(v.x.writesIn(v.stay)) == 0, map[string]bool{v.x.Generalised(r.At): true}
	for _, link := range r.Inspect().Links {
		route := v.x.Generalised(contract.RouteOf(link.URL))
		// Many links below one path are records, of which two will do.
		family := path.Dir(route) + "/*"
		isRecord := strings.Count(route, "/") > 1+strings.Count(route, "#")
		if taken[route] || !mayFollow(link) || v.x.followed[route] >= mostFollows || isPristine && v.x.followed[route] > 0 ||
			isRecord && v.x.followed[route] == 0 && v.x.followed[family] >= 4 || len(v.x.followed) > mostRoutes {
			continue
		}
		if v.x.followed[route] == 0 && isRecord {
			v.x.followed[family]++
		}
		taken[route] = true
		v.x.followed[route]++
		v.x.queue = append(v.x.queue, v.stay.With(Follow(link)))
	}
}

// mostRoutes bounds the links that are followed on a site that has no end of them.
const mostRoutes = 40

// Follow returns the click on a link.
func Follow(link target.Link) Step {
	selector := "a[href=" + strconv.Quote(link.Href) + "]"
	return Step{Step: runs.Step{Person: runs.Click, Args: value.Obj(value.Field("selector", value.Str(selector)))}}
}
