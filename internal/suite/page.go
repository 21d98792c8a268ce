package suite

import (
	"toolpact/grade"
	"toolpact/internal/pattern"
	"toolpact/internal/value"
)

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
			if message = ""; !check.Expect.Match(observed) {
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
