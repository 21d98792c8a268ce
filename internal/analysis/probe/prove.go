package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"toolpact/internal/analysis/explore"
	"toolpact/internal/analysis/finding"
	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// proof is a suspicion, and the test that would bear it out.
type proof struct {
	tool *explore.Tool
	// subject tells apart the findings of one check on one tool.
	subject  string
	scenario explore.Scenario
	// keep is how many of the last steps are the experiment itself. It is 1 if unset, and none if negative.
	keep int
	// shows plays a scenario from a fresh start, and says what is wrong, or "".
	shows func(explore.Scenario) string
}

// has reports whether one of some checks has a finding on the tool.
func (p *prober) has(tool string, checks ...*Check) bool {
	return slices.ContainsFunc(p.found, func(f finding.Finding) bool {
		return f.Tool == tool && slices.ContainsFunc(checks, func(c *Check) bool { return c.ID == f.Rule })
	})
}

// prove shrinks a suspicion to its fewest and plainest steps, and keeps it if those show it twice.
func (p *prober) prove(pr proof) bool {
	isKnown := func(f finding.Finding) bool {
		return f.Rule == p.check.ID && f.Tool == pr.tool.Name && f.Subject == pr.subject
	}
	if slices.ContainsFunc(p.found, isKnown) {
		return true
	}
	holds := func(s explore.Scenario) bool { return pr.shows(s) != "" }
	keep := max(cmp.Or(pr.keep, 1), 0)
	if !holds(pr.scenario) {
		return false
	}
	s := p.Shrink(pr.scenario, keep, holds)
	if keep == 1 && pr.subject == "" {
		s = plainest(pr.tool, s, holds)
	}
	message := pr.shows(s)
	if message == "" || p.Err() != nil {
		return false
	}
	f := finding.Finding{Rule: p.check.ID, Tool: pr.tool.Name, Subject: pr.subject, Message: explore.Steady(message), Route: s.Route}
	p.spell(&f, s)
	// A helper that several tools share is one cause.
	isSameCause := func(other finding.Finding) bool {
		return other.Rule == f.Rule && other.Message == f.Message && f.Line > 0 && other.Location == f.Location && f.Rule == callCrashesID
	}
	if !slices.ContainsFunc(p.found, isSameCause) {
		p.found = append(p.found, f)
	}
	return true
}

// plainest leaves out of the last call each optional argument that is not needed.
func plainest(t *explore.Tool, s explore.Scenario, holds func(explore.Scenario) bool) explore.Scenario {
	if len(s.Steps) == 0 || s.Last().Tool != t.Name || s.Last().Invalid {
		return s
	}
	for _, key := range s.Last().Args.Keys() {
		plainer := *s.Last()
		if plainer.Args = plainer.Args.Without(key); invent.Fits(t.Tool, plainer.Args) && holds(s.Lead(1).With(plainer)) {
			s = s.Lead(1).With(plainer)
		}
	}
	return s
}

// spell gives a finding its steps, in which an id that is new on each run is a reference, and its line.
func (p *prober) spell(f *finding.Finding, s explore.Scenario) {
	first := p.Play(s).Scenario
	second := p.Play(first).Scenario
	f.Picture = p.Photograph()
	script, _ := first.Spell(func(step int, path value.Path) bool {
		return !value.Equal(first.Steps[step].Args.At(path...), second.Steps[step].Args.At(path...))
	})
	for _, spelt := range script {
		if t := p.Tool(spelt.Tool); t != nil {
			for _, spot := range secret.Find(t.Schema, nil, spelt.Args) {
				spelt.Args = spelt.Args.Set(spot.Path, value.Str(secret.Hidden))
			}
		}
		f.Steps = append(f.Steps, spelt.Step)
		f.Script = append(f.Script, spelt.Written())
	}
	for _, step := range first.Steps {
		if step.Tool != f.Tool {
			continue
		}
		f.Location = p.lineOf(step.Trace.Stack, f.Rule == callCrashesID)
		if step.Plain().Error != nil && !step.Invalid { // the case then fails until the call works
			call := value.Obj(value.Field("tool", value.Str(step.Tool)))
			f.Expect = value.Obj(value.Field("calls", value.List(call)), value.Field("extra", value.Str("any")))
		}
	}
}

var stackFrame = text.Regexp(`(https?://[^\s()]+?):(\d+):(\d+)`)

// lineOf returns the innermost place of a stack that is in the page's own code. Unless it threw, a helper that tools share is not theirs.
func (p *prober) lineOf(stack string, threw bool) source.Location {
	for _, frame := range stackFrame().FindAllStringSubmatch(stack, -1) {
		if !strings.Contains(frame[1], "node_modules") && (threw || len(p.framed[frame[0]]) <= 1) {
			line, _ := strconv.Atoi(frame[2])
			column, _ := strconv.Atoi(frame[3])
			address, _, _ := strings.Cut(frame[1], "?")
			return source.Location{File: source.Redacted(address), Line: line, Column: column}
		}
	}
	return source.Location{}
}

// effect is a call, with how the site stood around it.
type effect struct {
	explore.Step
	run           *explore.Run
	reads         []explore.Step
	before, after *explore.Picture
}

// How long the page is given to finish what it does by itself, such as hiding a notice or saving.
const aWhile = 10 * time.Second

// effectOf plays a scenario, and pictures the site before its last step and after. With patience, the page is at rest for both.
func (p *prober) effectOf(s explore.Scenario, patience time.Duration) effect {
	r := p.Play(s.Lead(1))
	call := *s.Last()
	call.Args = r.Rename(call.Args)
	e := effect{run: r, reads: p.Focused(r.Survey(), call)}
	r.Pass(patience)
	e.before = r.Before(e.reads)
	e.Step = r.Take(call)
	r.Pass(patience)
	e.after = r.Look(e.reads)
	return e
}

// viewWords name what a page shows or keeps count of, as against what it holds.
var viewWords = strings.Fields(`selected selection highlight highlighted focus focused current view viewed viewing visible shown showing displayed
	screen ui filter filters query search searches page recent recently last latest history log activity audit attempt attempts error errors
	message notice toast calls analytics cache cached metrics telemetry draft scroll open opened active result results`)

func isOfTheView(c explore.Change) bool {
	words := text.Words(c.Path)
	if c.Part == explore.InRead {
		named := text.Words(c.Tool)
		if len(named) > 1 && slices.Contains([]string{"view", "open"}, named[0]) { // there it is a verb
			named = named[1:]
		}
		words = append(words, slices.DeleteFunc(named, func(word string) bool { return word == "search" || word == "query" })...)
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(viewWords, word) })
}

// dataChanges returns what has changed in what the reads return, leaving out the view.
func (p *prober) dataChanges(before, after *explore.Picture) []explore.Change {
	return slices.DeleteFunc(p.Changes(before, after, nil, explore.InRead), isOfTheView)
}

// tell words a change in what a read returns.
func tell(c explore.Change) string {
	show := func(spelt string) string { return text.Clip(cmp.Or(spelt, "nothing"), 80) }
	if c.Part != explore.InRead {
		return fmt.Sprintf("the stored %s goes from %s to %s", c.Path, show(c.Old), show(c.New))
	}
	return fmt.Sprintf("%s goes from %s to %s", strings.TrimSuffix(c.Tool+"'s "+c.Path, "'s "), show(c.Old), show(c.New))
}

// trials returns a tool's trials on all its benches, but for those that the guard interfered with.
func trials(t *explore.Tool) (all []*explore.Trial) {
	for _, b := range t.Benches {
		all = append(all, b.Trials...)
	}
	return slices.DeleteFunc(all, func(trial *explore.Trial) bool { return !isJudged(trial.Step()) })
}

// isJudged reports whether a call went as it would for an agent: nothing was blocked, and no person was asked.
func isJudged(step *explore.Step) bool {
	return len(step.Trace.Blocked) == 0 && step.Trace.Dialogs == 0 && !step.Pending && step.Code() != runs.ToolUnavailable
}

// successes returns the valid trials that succeeded.
func successes(t *explore.Tool) []*explore.Trial {
	return slices.DeleteFunc(trials(t), func(trial *explore.Trial) bool { return !trial.IsValid() || !trial.Step().Succeeded() })
}

// isBackground reports whether a request is no part of what a tool does: it is for analytics, or reads and writes alike send it.
func (p *prober) isBackground(request target.Exchange) bool {
	var reads, writes int
	for name := range p.senders[request.Method+request.Path] {
		if p.Tool(name).Reads() {
			reads++
		} else {
			writes++
		}
	}
	isEverywhere := reads > 0 && writes > 0 && 3*(reads+writes) > 2*len(p.Tools)
	return target.Analytics().MatchString(request.Path) || isEverywhere && !strings.Contains(request.Path, "graphql")
}

func isWrite(request target.Exchange) bool {
	return !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, request.Method)
}

// sendsWrite reports whether a call asked a server to change something.
func (p *prober) sendsWrite(step *explore.Step) bool {
	return slices.ContainsFunc(step.Trace.Requests, func(request target.Exchange) bool { return isWrite(request) && !p.isBackground(request) })
}
