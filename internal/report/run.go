package report

import (
	"fmt"
	"strconv"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

const (
	valueWidth   = 300
	changesShown = 12
)

// run shows each step of a run: as a story if the domain can tell one, and then as data.
func (d *Doc) run(r *suite.Result, narrator domain.Narrator) {
	title := fmt.Sprintf("%s, run %s: %s", r.Case, r.ID, passFail(r.Passed))
	if r.Unplayed != "" {
		title = r.Case + " is not played: " + r.Unplayed
	}
	if r.Score != nil {
		title += ", score " + score(*r.Score)
	}
	d.out.heading(1, title)
	if r.Problem != "" {
		d.out.line(bad, r.Problem)
	}
	if narrator != nil && len(r.Steps) > 0 {
		d.story(r.Steps, narrator)
		d.ledger(r.Steps)
		d.out.fold("The same steps as data", func() { d.steps(r.Steps) })
	} else {
		d.steps(r.Steps)
	}
	for _, turn := range r.TurnsAfterPrompt() {
		d.say(plain, "After %s, the %s says: %s", text.Count(turn.AfterStep, "step"), turn.By, text.Clip(turn.Text, 2*valueWidth))
	}
	for dimension, mark := range r.Dimensions {
		for _, f := range mark.Failures {
			d.out.line(bad, fmt.Sprintf("%s: %s%s", grade.Dimension(dimension), f.Message, atStep(f.Step)))
		}
	}
}

func atStep(step int) string {
	if step == 0 {
		return ""
	}
	return fmt.Sprintf(" (step %d)", step)
}

func clipped(v *value.Value) string {
	if v == nil {
		return "nothing"
	}
	return text.Clip(v.String(), valueWidth)
}

func (d *Doc) steps(ledger suite.Ledger) {
	for i := range ledger {
		e := &ledger[i]
		d.out.item(0, plain, fmt.Sprintf("Step %d, %s: %s %s", e.Number, e.Actor(), e.Name(), clipped(e.Args)))
		switch {
		case e.Error != nil:
			d.out.item(1, bad, fmt.Sprintf("error: %v. %s", e.Error, e.Error.Recovery))
		case e.Pending:
			d.out.item(1, warn, "the form was filled, and never submitted")
		case e.Result != nil:
			d.out.item(1, faint, "result: "+clipped(e.Result))
		}
		changes := value.Diff(e.Before.State, e.After.State)
		for _, c := range changes[:min(len(changes), changesShown)] {
			d.out.item(1, good, fmt.Sprintf("state: %s: %s → %s", c.Path, clipped(c.Old), clipped(c.New)))
		}
		if len(changes) > changesShown {
			d.out.item(1, good, "state: and "+text.Count(len(changes)-changesShown, "more change"))
		}
		if !value.Equal(e.Before.View, e.After.View) {
			d.out.item(1, faint, "view: "+clipped(e.After.View))
		}
	}
}

func (d *Doc) story(ledger suite.Ledger, narrator domain.Narrator) {
	for i := range ledger {
		e := &ledger[i]
		if e.Error != nil {
			d.say(warn, "Step %d. The %s tried %s, and was refused: %s.", e.Number, e.Actor(), e.Name(), e.Error.Message)
			continue
		}
		for j, passage := range narrator.Narrate(e.Effect, domain.Outcome{World: e.After, Result: e.Result}) {
			if j == 0 {
				passage.Text = fmt.Sprintf("Step %d. %s", e.Number, passage.Text)
			}
			d.out.line(plain, passage.Text)
			if passage.Table != nil {
				d.out.table(passage.Table)
			}
		}
	}
}

func (d *Doc) ledger(ledger suite.Ledger) {
	rows := [][]string{{"step", "who", "what", "outcome"}}
	for i := range ledger {
		e := &ledger[i]
		rows = append(rows, []string{strconv.Itoa(e.Number), string(e.Actor()), e.Name(), outcome(e)})
	}
	d.out.heading(2, "The ledger")
	d.out.table(rows)
}

func outcome(e *runs.Entry) string {
	switch {
	case e.Error != nil:
		return "refused: " + e.Error.Code
	case e.Changed():
		return "done"
	}
	return "changed nothing"
}
