package clause

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"toolpact/internal/data/text"
)

// Rule says exactly when the customer may leave.
type Rule struct {
	ThresholdBps, Misses, WindowMonths, CureDays int
	KeepsCredits                                 bool
	// These two occur only in altered rules.
	inclusive, neverLeaves bool
}

func (r Rule) allowed() bool {
	within := func(n, least, most int) bool { return least <= n && n <= most }
	return within(r.ThresholdBps, 1, 10_000) && within(r.Misses, 2, 4) && within(r.WindowMonths, r.Misses, 18) && within(r.CureDays, 1, 60)
}

// Run applies the rule to facts. The reason is the first condition for leaving that fails.
func (r Rule) Run(facts Facts, terms Terms) (outcome Outcome, reason string) {
	limit := r.ThresholdBps
	if r.inclusive {
		limit++
	}
	misses, met := facts.misses(limit), false
	for i := r.Misses - 1; i < len(misses); i++ {
		met = met || int(misses[i]-misses[i-r.Misses+1]) < r.WindowMonths
	}
	obstacle := facts.noticeObstacle(facts.NoticeDate + Day(r.CureDays))
	if !met {
		obstacle = fmt.Sprintf("No %d months in a row hold %s.", r.WindowMonths, text.Count(r.Misses, "missed month"))
	} else if obstacle == "" && r.neverLeaves {
		obstacle = "The rule gives no right to leave."
	}
	return facts.settle(terms, len(misses), obstacle == "", r.KeepsCredits), cmp.Or(obstacle, "Every condition for leaving is met.")
}

const template = "For any month in which uptime is below %[1]s%%, a service credit is the Customer's only monetary remedy. " +
	"Notwithstanding the clause on material breach, the Customer may terminate without penalty if uptime is below %[1]s%% " +
	"in %[2]d separate months within a rolling %[3]d-month period, the Customer gives written notice, " +
	"and the Vendor does not cure within %[4]s of that notice. Service credits already earned are %[5]s on termination."

// Wording renders the rule as contract text. It is the only source of wording: an agent can supply none.
func (r Rule) Wording() string {
	credits := "forfeited"
	if r.KeepsCredits {
		credits = "kept"
	}
	return fmt.Sprintf(template, percent(r.ThresholdBps), r.Misses, r.WindowMonths, text.Count(r.CureDays, "day"), credits)
}

func percent(bps int) string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%02d", bps/100, bps%100), "0"), ".")
}

var figures = text.Regexp(`(\d{1,3})(?:\.(\d{1,2}))?% in (\d) separate months within a rolling (\d{1,2})-month.* within (\d{1,2}) day`)

// ParseWording is the inverse of Wording. It takes only text that an allowed rule renders to, letter for letter.
func ParseWording(wording string) (Rule, bool) {
	match := figures().FindStringSubmatch(wording)
	if match == nil {
		return Rule{}, false
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // the expression admits only a few digits
		return n
	}
	r := Rule{
		ThresholdBps: number(match[1] + (match[2] + "00")[:2]), Misses: number(match[3]), WindowMonths: number(match[4]),
		CureDays: number(match[5]), KeepsCredits: strings.Contains(wording, "are kept"),
	}
	return r, r.allowed() && r.Wording() == wording
}
