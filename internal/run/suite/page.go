package suite

import (
	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/data/pattern"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// GradeOnPage grades a run that a live page has just answered. The domain only
// names the calls' effects: its state and view say nothing of the page, so they are not graded.
func (c *Case) GradeOnPage(run *runs.Run) (*Result, error) {
	if c.suite.Domain == nil {
		return c.suite.Grade(run)
	}
	session, err := c.suite.Play(c.Start, run.Steps)
	if err != nil {
		return nil, err
	}
	for i := range session.Ledger {
		e := &session.Ledger[i]
		e.Step, e.Before, e.After = run.Steps[i], domain.World{}, domain.World{}
	}
	onPage := *c
	onPage.expect.State, onPage.expect.ExactState, onPage.expect.View = nil, nil, nil
	return onPage.Judge(run, session)
}

// pageMark holds a case's page assertions against what was seen on a live page:
// one object for each selector, with its "count", "text" and so on.
func (c *Case) pageMark(seen *value.Value) (mark grade.Mark, err error) {
	defer pattern.Recover(&err)
	for _, check := range c.Page {
		mark.Checks++
		message := "it can be checked only on a live page; pass --url"
		for _, observed := range seen.Items() {
			if observed.Get("selector").Str() != check.Selector {
				continue
			}
			message = ""
			if !check.Expect.Match(observed) {
				message = check.Expect.Mismatches(observed)[0].String()
			}
		}
		if message != "" {
			mark.Failed++
			mark.Failures = append(mark.Failures, grade.Failure{Message: check.Selector + ": " + message})
		}
	}
	return mark, nil
}
