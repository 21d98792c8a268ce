package draw

import (
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// What a trace shows of a long run or a large value.
const (
	stepsShown    = 200
	changesShown  = 8
	failuresShown = 20
	longestLine   = 200
	longestValue  = 4000
)

// Verdict returns "passed" or "failed", or why the run is not counted.
func Verdict(r *suite.Result) g.Node {
	switch {
	case r.Unplayed != "":
		return Tag(domain.Warn, "not played")
	case r.LeftOut != "":
		return Tag(domain.Warn, "left out")
	case r.Unfinished():
		return Tag(domain.Warn, "unfinished")
	case r.Passed:
		return Tag(domain.Good, "passed")
	}
	return Tag(domain.Bad, "failed")
}

// Score spells a run's score, which it may lack.
func Score(r *suite.Result) string {
	if r.Score == nil {
		return ""
	}
	return strconv.FormatFloat(*r.Score, 'f', -1, 64)
}

// Trace draws one run: its grade, its turns and steps, and how things stood at the end. The domain may be nil.
func Trace(r *suite.Result, d domain.Domain) g.Node {
	var ending g.Node
	if r.Final.State != nil {
		ending = Fold("At the end", World(r.Final, d, nil))
	}
	return El(".trace",
		g.If(r.Unplayed+r.LeftOut != "", Say("p.warn", "Not counted: "+r.Unplayed+r.LeftOut+".")),
		Grade(r),
		g.If(r.Prompt != "", turn(runs.Turn{By: runs.ByUser, Text: r.Prompt})),
		Steps(r, d),
		g.If(r.Picture.Step == 0, Picture(r.Picture.JPEG, "The page at the end")),
		ending)
}

// World draws how things stand. A site's own state need not have its domain's shape, so that is only outlined.
func World(w domain.World, d domain.Domain, choice func(domain.Choice) g.Node) g.Node {
	if w.View == nil {
		d = nil
	}
	return Blocks(domain.Present(d, w), choice)
}

func turn(t runs.Turn) g.Node {
	return El(".turn", Say("span.tag."+string(t.By), string(t.By)), Say("p.prose", text.Clip(t.Text, longestValue)))
}

// Grade draws the checks that held in each dimension, and the failures that belong to no step.
func Grade(r *suite.Result) g.Node {
	tones := map[grade.Status]domain.Tone{grade.Pass: domain.Good, grade.Fail: domain.Bad, grade.NotApplicable: domain.Faint}
	var marks g.Group
	for d, mark := range r.Dimensions {
		held := fmt.Sprintf("%d/%d", mark.Checks-mark.Failed, mark.Checks)
		if mark.Checks == 0 {
			held = string(grade.NotApplicable)
		}
		marks = append(marks, Tag(tones[mark.Status()], grade.Dimension(d).String()+" "+held))
	}
	return g.Group{g.If(r.Score != nil, El("p.tags", marks)), g.If(r.Problem != "", Say("p.finding.bad", r.Problem)), failuresByStep(r)[0]}
}

func failuresByStep(r *suite.Result) map[int]g.Group {
	byStep := map[int]g.Group{}
	for d, mark := range r.Dimensions {
		for _, f := range mark.Failures {
			// A step shows its own error.
			if isOwn := grade.Dimension(d) == grade.Executor && f.Step > 0; !isOwn && len(byStep[f.Step]) < failuresShown {
				byStep[f.Step] = append(byStep[f.Step], Say("p.finding.bad", grade.Dimension(d).String()+": "+text.Clip(f.Message, longestValue)))
			}
		}
	}
	return byStep
}

// Steps draws a run's last steps with the turns between them, and the first of the earlier steps that failed.
func Steps(r *suite.Result, d domain.Domain) g.Node {
	failures := failuresByStep(r)
	turns, steps, shown := map[int]g.Group{}, g.Group(nil), 0
	for _, t := range r.TurnsAfterPrompt() {
		turns[t.AfterStep] = append(turns[t.AfterStep], El("li", turn(t)))
	}
	for i := range r.Steps {
		e := &r.Steps[i]
		if i >= len(r.Steps)-stepsShown || failures[e.Number] != nil && shown < failuresShown {
			picture := g.If(r.Picture.Step == e.Number, Picture(r.Picture.JPEG, "The page after this step"))
			shown++
			steps = append(steps, turns[i], El("li.step", stepHead(e.Number, e.Step), Outcome(e, d), failures[e.Number], picture))
		}
	}
	return g.Group{
		g.If(shown < len(r.Steps), Say("p.faint", text.Count(len(r.Steps)-shown, "earlier step")+" not shown.")),
		El("ol.steps", steps, turns[len(r.Steps)]),
	}
}

// Planned draws steps that have no outcome.
func Planned(steps []runs.Step) g.Node {
	var items g.Group
	for i, step := range steps[:min(len(steps), stepsShown)] {
		items = append(items, El("li.step", stepHead(i+1, step)))
	}
	return El("ol.steps", items)
}

func stepHead(number int, s runs.Step) g.Node {
	return g.Group{
		El("p", Say("span.faint", strconv.Itoa(number)+" "), Say("span.tag."+string(s.Actor()), string(s.Actor())), Text(" "), Say("code", s.Name()),
			g.If(s.Milliseconds >= 1, Say("span.time.faint", fmt.Sprintf("%.0f ms", s.Milliseconds)))),
		g.Iff(s.Args.Len() > 0 || s.Args.Str() != "", func() g.Node { return data("with", s.Args) }),
	}
}

// data shows a value on one line, which opens to the whole of it.
func data(label string, v *value.Value) g.Node {
	line := label + " " + v.String()
	if len(line) <= longestLine/2 {
		return Say("p.data", line)
	}
	return El("details", Say("summary.data", text.Clip(line, longestLine/2)), Say("pre", text.Clip(v.Indented(), longestValue)))
}

// Outcome draws how a step ended and what it changed: in its domain's words, if that has any.
func Outcome(e *runs.Entry, d domain.Domain) g.Node {
	switch {
	case e.Error != nil:
		return Refusal(e.Error)
	case e.Pending:
		return Say("p.warn", "The form was filled, and not submitted.")
	}
	var result g.Node
	if e.Result != nil {
		result = data("gives", e.Result)
	}
	changes := domain.Differences(e.Before.State, e.After.State)
	told := Told(e.Effect, domain.Outcome{World: e.After, Result: e.Result}, d)
	if told != nil && changes != nil || len(changes) > changesShown {
		return g.Group{told, result, Fold("What changed", Blocks(changes, nil))}
	}
	return g.Group{told, result, Blocks(changes, nil)}
}

// Told draws a step as its domain tells it, or nothing.
func Told(effect string, after domain.Outcome, d domain.Domain) g.Node {
	narrator, ok := d.(domain.Narrator)
	if !ok || after.View == nil {
		return nil
	}
	return g.Map(narrator.Narrate(effect, after), func(p domain.Passage) g.Node {
		return g.Group{Say("p.prose", p.Text), g.Iff(p.Table != nil, func() g.Node { return Table(p.Table) })}
	})
}

// Refusal draws an error, with what to do about it.
func Refusal(r *domain.Refusal) g.Node {
	return El("p.bad", Say("code", r.Code), Text(" "+text.Clip(r.Message, longestValue)+" "), Say("span.faint", r.Recovery))
}
