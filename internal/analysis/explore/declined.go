package explore

import (
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// Declined is the code that exploring gives a call whose result is no error, and says no all the same.
// Taking such an answer for a success would end the search for a call that works. The step keeps its result.
const Declined = "DECLINED"

var (
	saysNotThere = text.Regexp(`(?i)^\W*(sorry[,.!:]|unknown \w+|invalid \w+|(there is )?no such\b|there is no\b|no \w+( \w+)? (with|named|called|has)\b|` +
		`(i |we )?(could ?n.t|could not|can.?t|cannot|unable to|failed to)\b|[^.!\n]{0,60}\b(not found|does ?n.t exist|does not exist|is not valid|is invalid)\b)`)
	asksToSignIn = text.Regexp(`(?i)^[^.!\n]{0,30}\b(please|must|need to)( be)? (sign|log)(ged|ed)? ?in\b|^\W*(not (signed|logged) in|unauthori[sz]ed)\b`)
)

// longestNo is the length past which a text is taken to be an answer, however it begins.
const longestNo = 240

func isDeclined(t *contract.Tool, step *runs.Step) bool {
	result := step.Result
	status := result.Get("status").Or(result.Get("statusCode"))
	isBare := result.Get("id") == nil && result.Len() <= 4 // a record's status says nothing of the call
	switch said := result.Str(); {
	case len(said) > longestNo:
		return false
	case asksToSignIn().MatchString(said):
		return true
	case isBare && status.Int() >= 400 && status.Int() < 600:
		return true
	case isBare && slices.Contains([]string{"rejected", "failed", "failure", "denied", "invalid", "notfound", "refused"}, text.Fold(status.Str())):
		return !t.Hint(contract.ReadOnlyHint) || text.Fold(status.Str()) == "notfound"
	case step.Args.Len() == 0: // nothing else could have been asked
		return false
	}
	isNothing := result.Kind() == value.Null && t.Hint(contract.ReadOnlyHint)
	isVerdict := strings.Contains(strings.ToLower(t.Name), "valid") || strings.Contains(strings.ToLower(t.Name), "check")
	return saysNotThere().MatchString(result.Str()) || isNothing || result.Get("found").IsFalse() || result.Get("valid").IsFalse() && !isVerdict
}

func (s *Step) noteDeclined(t *contract.Tool) {
	if t != nil && s.Error == nil && !s.Pending && isDeclined(t, &s.Step) {
		s.Error = domain.Refuse(Declined, "", "%s", s.Result.Text())
	}
}

// Plain returns the step with the outcome that the site gave it.
func (s *Step) Plain() runs.Step {
	plain := s.Step
	if s.Code() == Declined {
		plain.Error = nil
	}
	return plain
}
