package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"toolpact/grade"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/run/example"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// player takes planned steps, and passes named results on from one to the next.
type player struct {
	*executor.Session
	c *Case
	// results holds nil for a form that is yet to be submitted.
	results map[string]*value.Value
	// picture is of the first step that did not go as written.
	picture Picture
}

func (p *player) photograph(ctx context.Context, step int) {
	if p.picture.JPEG == nil && p.Target().Senses().Page {
		p.picture = Picture{step, target.Photograph(ctx, p.Target(), p.c.Concealer(p.Session).Set)}
	}
}

// errUnresolved marks a $from that leads nowhere.
var errUnresolved = errors.New("cannot be played")

func (p *player) play(ctx context.Context, plan []planned) error {
	steps := stepsOf(plan)
	senses := p.Target().Senses()
	for i, step := range plan {
		if senses.Live || p.c.suite.Domain != nil {
			step.Error = nil // or it would stand, as a recorded one does
		}
		var err error
		if step.Args, err = p.argsOf(ctx, step); err != nil {
			return fmt.Errorf("step %d, %s, %w", i+1, step.Name(), err)
		}
		if e, err := p.Take(ctx, step.Step, runs.DialogsAfter(steps, i)...); err != nil {
			return err
		} else if e.Code() != steps[i].Code() {
			p.photograph(ctx, e.Number)
		}
		for j := range i + 1 { // a form's result comes with a later step
			p.name(plan[j].as, &p.Ledger[j])
		}
	}
	return nil
}

// name keeps a step's result, if it has a name.
func (p *player) name(as string, e *runs.Entry) {
	if as != "" && e.Pending {
		p.results[as] = nil
	} else if as != "" {
		p.results[as] = e.Answer()
	}
}

func (p *player) argsOf(ctx context.Context, step planned) (args *value.Value, err error) {
	if step.wanted != nil && p.c.suite.Contract == nil && p.Target().Senses().Live {
		// Only the site knows the schema, and perhaps only now.
		if tool, err := p.Target().Find(ctx, step.Tool); err != nil {
			return nil, err
		} else if tool != nil {
			return example.Args(step.wanted, tool.Rules())
		}
	}
	args = cases.Substitute(step.Args, func(reference *value.Value) *value.Value {
		name, _ := cases.ParseReference(reference)
		if result, isNamed := p.results[name]; isNamed && result == nil {
			err = fmt.Errorf("%w: %s has no result yet, as its form has not been submitted", errUnresolved, name)
			return nil
		}
		found, missing := cases.Follow(reference, p.results)
		if missing != nil {
			err = fmt.Errorf("%w: %w", errUnresolved, missing)
		}
		return found
	})
	return args, err
}

// begin starts a run of the case. Offline, the setup has been played once and for all.
func (c *Case) begin(ctx context.Context, on target.Target) (*player, error) {
	session, err := c.suite.Start(ctx, on, target.Start{World: c.Start, Route: c.URL})
	if err != nil {
		return nil, err
	}
	p := &player{Session: session, c: c, results: map[string]*value.Value{}}
	if !on.Senses().Live {
		maps.Copy(p.results, c.setupResults)
		return p, nil
	}
	return p, p.setUp(ctx)
}

// errSetup marks a setup that did not go as written.
var errSetup = errors.New("the setup")

func (p *player) setUp(ctx context.Context) error {
	setup, err := p.c.resolve(p.c.Setup)
	if err != nil {
		return err
	}
	if err := p.play(ctx, setup); errors.Is(err, errUnresolved) {
		return fmt.Errorf("%w: %w", errSetup, err)
	} else if err != nil {
		return err
	}
	if e := stumble(p.Ledger, stepsOf(setup), nil); e != nil {
		return fmt.Errorf("%w %s", errSetup, p.c.secrets.Text(p.c.stumbled(e, stepsOf(setup))))
	}
	p.Forget()
	p.picture = Picture{}
	return nil
}

// located gives an error the case's place, unless it has one.
func (c *Case) located(err error) error {
	_, hasPlace := errors.AsType[source.Problem](err)
	if _, hasPlaces := errors.AsType[source.ProblemList](err); err == nil || hasPlace || hasPlaces || errors.Is(err, context.Canceled) {
		return err
	}
	at := c.Node
	if errors.Is(err, errSetup) {
		at = at.Get("setup")
	}
	return c.File.Problem(at.Pos(), "%s: %v", c.ID, err)
}

const needsDomain = "it starts from a state that only a domain can take"

// errNowhere fails a case that neither the site nor a domain can play.
var errNowhere = errors.New(`it can be played nowhere: a site cannot start from "state", and no domain can show what the case expects; ` +
	`reach that state with "setup"`)

// whyUnplayed says why the script cannot be played on such a target, or "".
func (c *Case) whyUnplayed(senses target.Senses) string {
	switch {
	case !c.HasScript() && (!senses.Page || c.Page == nil && c.Route == nil && c.Tools == nil):
		return "it has no script, and expects no call"
	case senses.Live && c.State != nil:
		return needsDomain
	case !senses.Live && c.suite.Domain == nil && c.passesResults():
		return "it passes on results that only a site can give"
	}
	return ""
}

func (c *Case) passesResults() bool {
	return slices.ContainsFunc(slices.Concat(c.Setup, c.Case.Script), func(step cases.Step) bool { return step.As != "" })
}

// PlayScript plays and grades the case's script offline.
func (c *Case) PlayScript() (*Result, error) {
	return c.PlayOn(context.Background(), c.suite.Offline(nil)) // nothing offline waits
}

// PlayOn plays and grades the case's script. The error says that it could not be checked.
func (c *Case) PlayOn(ctx context.Context, on target.Target) (*Result, error) {
	if c.Err != nil {
		return nil, c.Err
	}
	plan, err := c.script()
	if err != nil {
		return nil, err
	}
	run := &runs.Run{ID: "script", Case: c.ID, Source: runs.Script, Turns: c.ScriptTurns()}
	if why := c.whyUnplayed(on.Senses()); why == needsDomain && c.suite.Domain == nil {
		return c.unplayable(run, errNowhere), nil
	} else if why != "" {
		return &Result{ID: run.ID, Case: c.ID, Source: run.Source, Passed: true, Unplayed: why}, nil
	}
	p, err := c.begin(ctx, on)
	if errors.Is(err, errSetup) {
		return c.unplayable(run, err), nil
	} else if err != nil {
		return nil, c.located(err)
	}
	playErr := p.play(ctx, plan)
	if playErr != nil && !errors.Is(playErr, errUnresolved) {
		return nil, c.located(playErr)
	}
	r, err := c.Judge(ctx, run, p.Session)
	if err != nil {
		return nil, c.located(err)
	}
	// With nothing to answer it, a script would only grade itself.
	if c.ScriptOnly || c.suite.Domain == nil && !on.Senses().Live {
		r.Score, r.Dimensions, r.Passed, r.Problem, r.Skipped = nil, grade.ByDimension[grade.Mark]{}, true, "", nil
	} else if r.Problem == nothingChecked && !on.Senses().Live && c.suite.live {
		if c.State != nil {
			return c.unplayable(run, errNowhere), nil
		}
		return &Result{ID: run.ID, Case: c.ID, Source: run.Source, Passed: true, Unplayed: "only the site can show what it expects"}, nil
	}
	script := stepsOf(plan)
	if e := stumble(r.Steps, script, c.Expect.Calls.Leaves); e != nil && !r.Faulted() {
		r.Passed, r.Problem = false, "the script "+c.stumbled(e, script)
	} else if playErr != nil {
		r.Passed, r.Problem = false, c.secrets.Text(playErr.Error())
	}
	if !r.Passed {
		p.photograph(ctx, 0)
		r.Picture = p.picture
	}
	return r, nil
}

// TryScript is PlayScript with its error turned into a failed result as well.
func (c *Case) TryScript() (*Result, error) {
	r, err := c.PlayScript()
	if err != nil {
		r = c.unplayable(&runs.Run{ID: "script", Source: runs.Script}, err)
	}
	return r, err
}

// Played returns the steps that gave a script's result, to be taken again offline.
func (c *Case) Played(r *Result) []runs.Step {
	steps := make([]runs.Step, len(r.Steps))
	for i := range r.Steps {
		steps[i] = r.Steps[i].Bare()
		if c.suite.Domain == nil {
			steps[i].Error = r.Steps[i].Error
		}
	}
	return c.reveal(steps)
}
