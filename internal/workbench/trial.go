package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/live"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/runs"
)

// unhurried is the context of a trial's steps. It is never cancelled, so that a run can be finished while the server stops.
var unhurried = context.Background()

// trial is one live eval. It keeps the suite that it began with, whatever is saved meanwhile.
type trial struct {
	*live.Session
	suite *suite.Suite
	agent string
	// hasAgent is set once an agent has called, and isHelped once a person has made a call.
	hasAgent, isHelped bool
	finished           bool
	// kept says where the finished run was saved, or why it was not.
	kept string
}

func (w *Workbench) newTrial(caseID string) (*trial, error) {
	if w.design.open == nil {
		return nil, w.design.err
	}
	c, err := w.design.open.Case(caseID)
	if err != nil {
		return nil, err
	} else if c.Err != nil {
		return nil, c.Err
	}
	next := &trial{suite: w.design.open.Suite, agent: w.opts.Agent}
	site, err := w.opts.Site(next.suite)
	if err == nil && site != nil {
		err = w.finish(runs.Interrupted) // while the site still stands as that run left it
	}
	if err != nil {
		return nil, err
	}
	if next.Session, err = live.Start(unhurried, next.suite, c, site); err != nil {
		return nil, err
	}
	// Nobody sees the site's page, so the case's own entries play the person there.
	next.Draft, next.Unattended = w.opts.Draft, site != nil
	next.credit()
	return next, nil
}

// credit makes the run an agent's only if an agent made all its calls, and some.
func (t *trial) credit() {
	if t.hasAgent && !t.isHelped {
		t.Credit(runs.Agent, t.agent)
	} else {
		t.Credit(runs.Script, "")
	}
}

func (t *trial) agentCalls(tool string, args *value.Value) runs.Step {
	t.hasAgent = true
	t.credit()
	step, _ := t.Call(unhurried, tool, args) // the step holds the fault
	return step
}

func (t *trial) help() {
	t.isHelped = true
	t.credit()
}

// finish records the run at hand. One with no step was never a run.
func (w *Workbench) finish(end runs.End) error {
	if !w.running() {
		return nil
	}
	t := w.trial
	if t.Unattended && end == runs.Done && (t.hasAgent || t.isHelped) {
		t.LastWord(unhurried)
	}
	run, lookErr := t.Finish(unhurried, end)
	switch {
	case len(run.Steps) == 0:
		t.kept = "The run of " + run.Case + " had no step, so nothing was saved."
	case w.opts.Save == nil:
		t.kept = "The run of " + run.Case + " was not saved. Start toolpact serve with --out to record runs."
	default:
		if err := w.opts.Save(run); err != nil {
			return err
		}
		whose := map[runs.Source]string{runs.Agent: "an agent's run", runs.Script: "a script, since no agent made all its calls"}[run.Source]
		if run.End.Incomplete() {
			whose = "an interrupted run"
		}
		t.kept = fmt.Sprintf("Saved in %s as %s (%s).", w.opts.Out, whose, run.ID)
	}
	t.finished = true
	return lookErr
}

func (w *Workbench) changeMode(body *value.Value) (g.Node, error) {
	return nil, w.switchTo(body.Get("case").Str())
}

func (w *Workbench) finishRun(*value.Value) (g.Node, error) { return nil, w.finish(runs.Done) }

// argsIn returns what was typed into a form, under what the state has fixed.
func argsIn(body *value.Value) *value.Value {
	return laidOver(body.Get("value"), body.Get("args")).Or(value.EmptyObject)
}

func laidOver(typed, fixed *value.Value) *value.Value {
	if typed.Kind() != value.Object || fixed.Kind() != value.Object {
		return cmp.Or(fixed, typed)
	}
	for _, m := range fixed.Members() {
		typed = typed.With(m.Key, laidOver(typed.Get(m.Key), m.Value))
	}
	return typed
}

func (w *Workbench) act(body *value.Value) (g.Node, error) {
	action := body.Get("action").Str()
	if !w.running() || action == "" {
		return nil, errNoRun
	}
	step, err := w.trial.Act(unhurried, action, argsIn(body))
	if err != nil {
		return nil, err
	} else if step.Error != nil {
		return nil, fmt.Errorf("refused: %s", step.Error.Message) // its advice is for an agent
	}
	return draw.Say("p.good", "Done: "+domain.Label(action)+"."), nil
}

// noteTurn takes the person's word for what was said, which a page cannot hear.
func (w *Workbench) noteTurn(body *value.Value) (g.Node, error) {
	by := runs.Speaker(body.At("value", "by").Str())
	if !w.running() || by != runs.ByAgent && by != runs.ByUser {
		return nil, errNoRun
	}
	w.trial.Say(by, body.At("value", "text").Str())
	return nil, nil
}

// typeCall makes a call from a tool's form.
func (w *Workbench) typeCall(body *value.Value) (g.Node, error) {
	if !w.running() {
		return nil, errNoRun
	}
	w.trial.help()
	_, _ = w.trial.Call(unhurried, body.Get("tool").Str(), argsIn(body)) // the step holds the fault
	return w.trial.lastCall()
}

func (w *Workbench) playNext(*value.Value) (g.Node, error) {
	if !w.running() {
		return nil, errNoRun
	}
	w.trial.help()
	asWritten, err := w.trial.PlayNext(unhurried)
	if err != nil {
		return nil, err
	}
	result, err := w.trial.Result(unhurried)
	if err != nil {
		return nil, err
	}
	e := &result.Steps[len(result.Steps)-1]
	who := map[domain.Actor]string{domain.Agent: "As the agent: ", domain.Person: "As you: "}[e.Actor()] + domain.Label(e.Name())
	switch {
	case e.Error == nil:
		return draw.Say("p", who+"."), nil
	case asWritten:
		return draw.Say("p.warn", who+". It is refused, as the script means it to be: "+e.Error.Message+"."), nil
	}
	return nil, errors.New(who + ". It is refused, so this run has left the script: " + e.Error.Message)
}

func (t *trial) lastCall() (g.Node, error) {
	result, err := t.Result(unhurried)
	if err != nil {
		return nil, err
	}
	for _, e := range slices.Backward(result.Steps) {
		if e.Tool != "" && e.Error != nil {
			return nil, fmt.Errorf("%w. %s", e.Error, e.Error.Recovery)
		} else if e.Tool != "" {
			return draw.Outcome(&e, t.suite.Domain), nil
		}
	}
	return nil, nil
}

// foresee tells what a person's action would do. A domain is pure, so trying it changes nothing.
func (w *Workbench) foresee(body *value.Value) (g.Node, error) {
	if !w.running() {
		return nil, errNoRun
	}
	now, err := w.trial.Result(unhurried)
	if err != nil || now.Final.View == nil {
		return nil, err
	}
	tried, err := w.trial.suite.Replay(now.Final, []runs.Step{{Person: body.Get("action").Str(), Args: argsIn(body)}}, nil)
	if err != nil {
		return nil, err
	}
	e := &tried.Ledger[0]
	if e.Error != nil {
		return draw.Say("p.warn", "Not yet: "+e.Error.Message+"."), nil
	}
	told := draw.Told(e.Effect, domain.Outcome{World: e.After, Result: e.Result}, w.trial.suite.Domain)
	if told == nil {
		told = draw.Blocks(domain.Differences(e.Before.State, e.After.State), nil)
	}
	return draw.El(".turn", draw.Say("span.faint", "If you do this"), told), nil
}
