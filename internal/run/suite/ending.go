package suite

import (
	"context"
	"fmt"
	"slices"
	"time"

	"toolpact/grade"
	"toolpact/internal/data/pattern"
	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// A page may show the effect of a call some time after it has answered.
const (
	longestWaitForPage = 5 * time.Second
	waitBetweenLooks   = 25 * time.Millisecond
)

// ending is how a run's target stands, and the part of the case that can be held against it.
type ending struct {
	target.Observation
	tools  []string
	expect *grade.Expect
	// mark is the outcome of the assertions on the page, the route and the tools.
	mark    grade.Mark
	skipped []string
}

func (e *ending) checksAnything() bool {
	return e.mark.Checks > 0 || e.expect.State != nil || e.expect.ExactState != nil || e.expect.View != nil
}

// ending observes the target. A live one is given time to come to what the case expects.
func (c *Case) ending(ctx context.Context, session *executor.Session) (end ending, err error) {
	on := session.Target()
	var deadline time.Time
	for {
		var holds bool
		if end, holds, err = c.look(ctx, on); err != nil || holds || !on.Senses().Live || session.Impatient {
			return end, err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(longestWaitForPage)
		} else if time.Now().After(deadline) {
			return end, nil
		}
		select {
		case <-ctx.Done():
			return end, ctx.Err()
		case <-time.After(waitBetweenLooks):
		}
	}
}

func (c *Case) look(ctx context.Context, on target.Target) (end ending, holds bool, err error) {
	defer pattern.Recover(&err)
	senses := on.Senses()
	var selectors []string
	for _, check := range c.Page {
		selectors = append(selectors, check.Selector)
	}
	if end.Observation, err = on.Observe(ctx, selectors); err != nil {
		return end, false, err
	}
	if senses.Live || senses.Tools && c.Tools != nil {
		tools, err := on.Tools(ctx)
		if err != nil {
			return end, false, err
		}
		end.tools = target.Names(tools)
	}
	c.narrow(&end, senses)
	c.markPage(&end, senses)
	if !senses.Live {
		return end, true, nil
	}
	x := end.expect
	return end, end.mark.Failed == 0 && x.State.Match(end.State) && (x.ExactState == nil || value.Equal(x.ExactState, end.State)), nil
}

// narrow leaves out what is expected of a state or view that the target cannot observe.
func (c *Case) narrow(end *ending, senses target.Senses) {
	end.expect = &c.expect
	if senses.View {
		return // a model, which sees both
	}
	if c.expect.View == nil && c.expect.State == nil && !c.StateFromScript {
		return
	}
	narrowed := c.expect
	end.expect = &narrowed
	if narrowed.View != nil {
		narrowed.View = nil
		end.skipped = append(end.skipped, "ui")
	}
	switch {
	case c.expect.State == nil && !c.StateFromScript:
	case !senses.State || c.StateFromScript && narrowed.ExactState == nil:
		narrowed.State, narrowed.ExactState = nil, nil
		end.skipped = append(end.skipped, "state")
	case c.StateFromScript:
		end.State = end.State.Pick(narrowed.ExactState.Keys()...) // a page holds more than its model
	}
}

func (c *Case) markPage(end *ending, senses target.Senses) {
	check := func(failure string) {
		end.mark.Checks++
		if failure != "" {
			end.mark.Failed++
			end.mark.Failures = append(end.mark.Failures, grade.Failure{Message: failure})
		}
	}
	canSee := func(key string, isExpected, isSensed bool) bool {
		if isExpected && !isSensed {
			end.skipped = append(end.skipped, key)
		}
		return isExpected && isSensed
	}
	if canSee("page", c.Page != nil, senses.Page) {
		for _, assertion := range c.Page {
			check(pageFailure(assertion, end.Page))
		}
	}
	if canSee("route", c.Route != nil, senses.Route) {
		check(routeFailure(c.Route, end.Route))
	}
	if canSee("tools", c.Tools.Len() > 0, senses.Tools) {
		for _, m := range c.Tools.Members() {
			check(offerFailure(m.Key, m.Value.IsTrue(), end.tools))
		}
	}
}

func pageFailure(assertion cases.PageCheck, seen *value.Value) string {
	for _, observed := range seen.Items() {
		if observed.Get("selector").Str() != assertion.Selector {
			continue
		} else if assertion.Expect.Match(observed) {
			return ""
		}
		return assertion.Selector + ": " + assertion.Expect.Mismatches(observed)[0].String()
	}
	return assertion.Selector + ": the recording does not show it; record the case again"
}

func routeFailure(expected *grade.Matcher, route string) string {
	if expected.Match(value.Str(route)) || expected.Spec.Kind() == value.String && contract.RouteFits(expected.Spec.Str(), route) {
		return ""
	}
	return fmt.Sprintf("the route is %s, expected %s", route, expected.Spec.Text())
}

func offerFailure(tool string, wanted bool, offered []string) string {
	switch isOffered := slices.Contains(offered, tool); {
	case wanted && !isOffered:
		return tool + " is not on offer at the end"
	case !wanted && isOffered:
		return tool + " is still on offer at the end"
	}
	return ""
}

// Witness adds to a run what its live target shows at the end, so that it can be graded later.
func (c *Case) Witness(ctx context.Context, session *executor.Session, run *runs.Run) error {
	end, err := c.ending(ctx, session)
	if err != nil {
		return err
	}
	secrets := c.Concealer(session)
	run.Ending = &runs.Ending{Route: secrets.Text(end.Route), Tools: end.tools}
	if c.Page != nil {
		run.Page = secrets.Value(end.Page)
	}
	if c.Expect.State != nil {
		run.Ending.State = secrets.Value(end.State)
	}
	return nil
}
