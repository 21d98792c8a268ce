package agree

import (
	"context"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/run/executor"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

const theDomain, theSite = "the domain", "the site"

// pair takes steps on a domain and a site in turn.
type pair struct {
	suite  *suite.Suite
	visit  target.Target
	calls  config.Calls
	report *Report

	model, site *executor.Session
}

func (p *pair) caveat(text string) {
	if !slices.Contains(p.report.Caveats, text) {
		p.report.Caveats = append(p.report.Caveats, text)
	}
}

// play takes steps from a fresh start, up to the first disagreement.
func (p *pair) play(ctx context.Context, steps []runs.Step) (_ *Disagreement, taken int, err error) {
	start := target.Start{World: p.suite.Initial}
	if p.model, err = p.suite.Start(ctx, p.suite.Offline(nil), start); err != nil {
		return nil, 0, err
	} else if p.site, err = p.suite.Start(ctx, p.visit, start); err != nil {
		return nil, 0, err
	}
	message, err := p.compareStarts(ctx)
	var shown []runs.Step
	for _, step := range steps {
		if message != "" || err != nil {
			break
		}
		if may, err := p.mayTake(ctx, step); !may || err != nil {
			return nil, len(shown), err
		}
		var actual runs.Entry
		if actual, message, err = p.take(ctx, step.Bare()); actual.Pending {
			p.caveat(step.Name() + " waits for a person, so nothing after it was compared")
			return nil, len(shown), err
		}
		shown = append(shown, actual.Step)
	}
	if message == "" || err != nil {
		return nil, len(shown), err
	}
	return &Disagreement{message, shown}, len(shown), nil
}

func (p *pair) compareStarts(ctx context.Context) (string, error) {
	modelled := runs.Entry{Before: p.model.World, After: p.model.World}
	if c := stateFault(&modelled, p.site.World.State); c != nil {
		return fmt.Sprintf("at the start, the state%s is %s on %s, and %s on %s; if a server keeps it, give the site a reset",
			at(c.Path), brief(c.New), theSite, brief(c.Old), theDomain), nil
	}
	return p.compareOffers(ctx, "at the start")
}

// mayTake is false for a call that cannot be compared, or that the site itself marks as more dangerous than is allowed.
func (p *pair) mayTake(ctx context.Context, step runs.Step) (bool, error) {
	if step.Tool == "" {
		return true, nil
	}
	if inModel, err := p.model.Target().Find(ctx, step.Tool); inModel == nil || err != nil {
		return false, err // only a shortened sequence comes to this
	}
	offered, err := p.visit.Tools(ctx)
	t := named(offered, step.Tool)
	switch {
	case err != nil:
		return false, err
	case t == nil:
		p.caveat("the site left the route of " + step.Tool + ", so some steps were not taken")
	case p.calls != config.AllCalls && isGrave(t, nil), p.calls == config.ReadCalls && !t.Hint(contract.ReadOnlyHint):
		p.caveat(fmt.Sprintf(`the site's own hints rule out %s under "calls: %s", so some steps were not taken`, step.Tool, p.calls))
	default:
		return true, nil
	}
	return false, nil
}

func (p *pair) take(ctx context.Context, step runs.Step) (actual runs.Entry, message string, err error) {
	modelled, err := p.model.Take(ctx, step)
	if err != nil {
		return actual, "", err
	}
	if actual, err = p.site.Take(ctx, step); err != nil || actual.Pending {
		return actual, "", err
	}
	if actual.Code() == runs.ActionFailed && modelled.Error == nil {
		const format = "the person can %s on %s, and cannot on %s: %s"
		return actual, fmt.Sprintf(format, step.Person, theDomain, theSite, actual.Error.Message), nil
	}
	if message = Step(&modelled, &actual, theDomain, theSite); message == "" {
		message, err = p.compareOffers(ctx, "after "+step.Name())
	}
	return actual, message, err
}

// compareOffers looks only at the contract's tools. Drift tells of any other.
func (p *pair) compareOffers(ctx context.Context, when string) (string, error) {
	due, err := p.model.Target().Tools(ctx)
	if err != nil {
		return "", err
	}
	tools := p.suite.Contract
	for _, t := range tools.Tools {
		if effect := tools.EffectOf(t); tools.Tool(t.Name) != t || effect == nil || !effect.Allows(domain.Agent) {
			continue
		}
		isDue := slices.Contains(due, t)
		if agrees, err := p.offersAsDue(ctx, t, isDue); err != nil {
			return "", err
		} else if !agrees && isDue {
			return fmt.Sprintf("%s, %s is on offer on %s, and not on %s", when, t.Name, theDomain, theSite), nil
		} else if !agrees {
			return fmt.Sprintf("%s, %s is on offer on %s, and not on %s", when, t.Name, theSite, theDomain), nil
		}
	}
	return "", nil
}

// offersAsDue gives the site time only where it seems to differ, since waiting for a tool takes seconds.
func (p *pair) offersAsDue(ctx context.Context, t *contract.Tool, isDue bool) (bool, error) {
	agrees := func() (bool, error) {
		offered, err := p.visit.Tools(ctx)
		return (named(offered, t.Name) != nil) == isDue, err
	}
	if same, err := agrees(); same || err != nil {
		return same, err
	}
	seen, err := p.visit.Observe(ctx, nil)
	if err != nil || isDue && t.Routes != nil && !t.IsOn(seen.Route) {
		return true, err // a domain knows nothing of routes
	}
	if isDue {
		if _, err := p.visit.Find(ctx, t.Name); err != nil {
			return false, err
		}
	}
	return agrees()
}

func named(tools []*contract.Tool, name string) *contract.Tool {
	if i := slices.IndexFunc(tools, func(t *contract.Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}
