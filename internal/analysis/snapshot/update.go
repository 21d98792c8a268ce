package snapshot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
)

// Drafts returns scenarios that cover what an explorer has tried. The explorer must still be open.
func (p *Player) Drafts(x *explore.Explorer) []*snapfile.Scenario {
	return drafter{x, p.tidier()}.drafts()
}

// Update is a snapshot on its way to being written again.
type Update struct {
	recorder
	earlier *snapfile.File
	// Clock is the time at which exploring should start the page's clock.
	Clock time.Time
	// late holds the scenarios that hold only as of today, and changed those that do not hold.
	late, changed map[*snapfile.Scenario]bool
}

// BeginUpdate sees how the earlier snapshot holds. That may be nil.
func (p *Player) BeginUpdate(ctx context.Context, earlier *snapfile.File) (*Update, error) {
	earlier = cmp.Or(earlier, &snapfile.File{Now: Morning(p.Now())})
	u := &Update{recorder: recorder{Player: p}, earlier: earlier, Clock: earlier.Now, late: map[*snapfile.Scenario]bool{}, changed: map[*snapfile.Scenario]bool{}}
	for _, s := range earlier.Scenarios {
		if !u.isStillWanted(s) || laterTimings(s, p.Now()) == nil {
			continue
		}
		v, err := p.judge(ctx, earlier, s)
		if err != nil {
			return nil, err
		}
		if u.late[s], u.changed[s] = v.isLate, v.changes != nil; v.isLate {
			u.Clock = Morning(p.Now())
		}
	}
	return u, nil
}

func (u *Update) isStillWanted(s *snapfile.Scenario) bool {
	script := u.script(s.Case)
	return s.Case == "" || script != nil && script.isHeldBy(s)
}

// Finish returns the new snapshot, and names the steps that could not be held. It keeps the earlier scenarios, so that few lines
// move, and takes a tool's drafts only where they cover more, or where a call of its own scenarios no longer works.
func (u *Update) Finish(ctx context.Context, drafts []*snapfile.Scenario, tools *contract.Contract, shapesOnly bool) (*snapfile.File, []string, error) {
	u.shapesOnly = shapesOnly
	kept, broken, err := u.recordAgain(ctx, tools)
	if err != nil {
		return nil, nil, err
	}
	added, err := u.recordNew(ctx, u.wanted(drafts, kept, broken, tools))
	if err != nil {
		return nil, nil, err
	}
	// What a draft promised may not have held from run to run.
	added = u.wanted(added, kept, broken, tools)
	kept = slices.DeleteFunc(kept, func(s *snapfile.Scenario) bool {
		return s.Case == "" && slices.ContainsFunc(added, func(other *snapfile.Scenario) bool { return other.Covers == s.Covers })
	})
	var scripts []*snapfile.Scenario
	for _, script := range u.Scripts {
		if !slices.ContainsFunc(kept, script.isHeldBy) {
			scripts = append(scripts, script.kept(tools.Tools, u.SignIn, u.earlier.Now))
		}
	}
	if scripts, err = u.recordNew(ctx, scripts); err != nil {
		return nil, nil, err
	}
	file := &snapfile.File{Now: u.earlier.Now, ShapesOnly: shapesOnly, Scenarios: slices.Concat(kept, added, scripts)}
	if file.Scenarios == nil {
		return nil, nil, errors.New("there is nothing for a snapshot to hold; leave site.probe on, or list a case with a script")
	}
	slices.SortStableFunc(file.Scenarios, func(a, b *snapfile.Scenario) int {
		return cmp.Or(strings.Compare(a.Case, b.Case), strings.Compare(a.Covers, b.Covers))
	})
	spreadMarks(file.Scenarios)
	return file, u.cut, nil
}

// recordAgain also names what the scenarios cover in which a step no longer works.
func (u *Update) recordAgain(ctx context.Context, tools *contract.Contract) (kept []*snapfile.Scenario, broken map[string]bool, err error) {
	broken = map[string]bool{}
	if u.earlier.ShapesOnly != u.shapesOnly {
		return nil, broken, nil
	}
	var again []*snapfile.Scenario
	for _, s := range u.earlier.Scenarios {
		switch {
		case !u.isStillWanted(s):
		case u.late[s]:
			again = append(again, s)
		case u.changed[s]:
			again = append(again, u.asOfToday(withoutGoneTools(s, tools)))
		default:
			again = append(again, withoutGoneTools(s, tools))
		}
	}
	recorded, err := u.record(ctx, slices.DeleteFunc(slices.Clone(again), func(s *snapfile.Scenario) bool { return u.late[s] }))
	if err != nil {
		return nil, nil, err
	}
	for i, s := range again {
		if !u.late[s] { // one that is stays as it is
			s, recorded = recorded[0], recorded[1:]
		}
		isLost := s == nil || !slices.EqualFunc(again[i].Steps, s.Steps, func(was, is snapfile.Step) bool { return was.IsRefused() || !is.IsRefused() })
		broken[again[i].Covers] = broken[again[i].Covers] || isLost
		if isOfGoneTool := s != nil && s.Case == "" && !isRoute(s.Covers) && tools.Tool(s.Covers) == nil; s != nil && !isOfGoneTool {
			kept = append(kept, s)
		}
	}
	u.cut = nil // what replaces them will tell of its own
	return kept, broken, nil
}

func isRoute(covers string) bool { return strings.HasPrefix(covers, "/") || covers == "server" }

func withoutGoneTools(s *snapfile.Scenario, tools *contract.Contract) *snapfile.Scenario {
	rest := *s
	rest.Steps = slices.DeleteFunc(slices.Clone(s.Steps), func(step snapfile.Step) bool {
		return s.Case == "" && step.Tool != "" && tools.Tool(step.Tool) == nil
	})
	return &rest
}

// asOfToday moves a scenario with dates to today, since they may come from a server, whose clock cannot be put back.
func (u *Update) asOfToday(s *snapfile.Scenario) *snapfile.Scenario {
	days := daysBetween(s.Now, u.Now())
	if script := u.script(s.Case); days == 0 || !hasDates(s) || script != nil && !script.Now.IsZero() {
		return s
	}
	moved := *s
	moved.Now, moved.Steps = Morning(u.Now()), slices.Clone(s.Steps)
	for i := 0; i < len(moved.Steps) && s.Case == ""; i++ {
		moved.Steps[i].Args = withDatesMoved(moved.Steps[i].Args, wholeWeeks(days))
	}
	return &moved
}

func (u *Update) recordNew(ctx context.Context, drafts []*snapfile.Scenario) ([]*snapfile.Scenario, error) {
	for i, s := range drafts {
		if s.Case != "" && u.script(s.Case).Now.IsZero() {
			s.Now = Morning(u.Now())
		}
		blank := *u.asOfToday(s)
		blank.Page, blank.Steps = snapfile.Page{}, slices.Clone(blank.Steps)
		for j := range blank.Steps {
			blank.Steps[j].Said, blank.Steps[j].Page = nil, snapfile.Page{}
		}
		drafts[i] = &blank
	}
	recorded, err := u.record(ctx, drafts)
	return slices.DeleteFunc(recorded, func(s *snapfile.Scenario) bool {
		isWhole := s != nil && (s.Case == "" || u.script(s.Case).isHeldBy(s))
		return !isWhole
	}), err
}

// wanted returns the drafts for each tool or route that has lost a scenario, or that they cover more of.
func (u *Update) wanted(drafts, kept []*snapfile.Scenario, broken map[string]bool, tools *contract.Contract) []*snapfile.Scenario {
	had, pages, isWanted := Coverage(kept, tools), pagesOf(kept), maps.Clone(broken)
	for point := range Coverage(drafts, tools) {
		isWanted[point.Tool] = isWanted[point.Tool] || !had[point]
	}
	for _, s := range drafts {
		if !slices.ContainsFunc(kept, func(other *snapfile.Scenario) bool { return other.Covers == s.Covers }) {
			own := pagesOf([]*snapfile.Scenario{s})
			isWanted[s.Covers] = !isRoute(s.Covers) || !slices.ContainsFunc(pages, own[len(own)-1].Equal)
		}
	}
	return slices.DeleteFunc(slices.Clone(drafts), func(s *snapfile.Scenario) bool { return !isWanted[s.Covers] })
}
