package clause

import (
	"fmt"
	"slices"
	"time"

	"toolpact/domain"
)

// The two clauses that conflict.
const (
	remedyClause = "sla-exclusive-remedy"
	breachClause = "material-breach"
)

// Cents is an amount of money.
type Cents int64

// Terms are the agreement's figures, kept apart from its text. Rates are in basis points.
type Terms struct {
	ThresholdBps  int `json:"slaThresholdBps"`
	CreditRateBps int `json:"serviceCreditRateBps"`
	CureDays      int `json:"materialBreachCureDays"`
}

// Day is a calendar date, as days since 1970.
type Day int

const secondsInDay = 24 * 60 * 60

func (d Day) time() time.Time { return time.Unix(int64(d)*secondsInDay, 0).UTC() }
func (d Day) String() string  { return d.time().Format(time.DateOnly) }
func (d Day) month() Month    { return Month(12*d.time().Year() + int(d.time().Month()) - 1) }

// MarshalText writes YYYY-MM-DD.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText also takes the years outside 0 to 9999 that a deadline can fall in.
func (d *Day) UnmarshalText(text []byte) error {
	var year, month, day int
	_, err := fmt.Sscanf(string(text), "%d-%d-%d", &year, &month, &day)
	*d = Day(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)
	return err
}

// Month is a calendar month, counted from January of the year 0.
type Month int

func (m Month) String() string {
	return time.Date(0, time.Month(m+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
}

// MarshalText writes YYYY-MM.
func (m Month) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads YYYY-MM.
func (m *Month) UnmarshalText(text []byte) error {
	var first Day
	err := first.UnmarshalText([]byte(string(text) + "-01"))
	*m = first.month()
	return err
}

// Uptime is one month's availability.
type Uptime struct {
	Month Month `json:"month"`
	Bps   int   `json:"uptimeBps"`
}

// Facts are what happened.
type Facts struct {
	MonthlyFee      Cents    `json:"monthlyFeeCents"`
	MonthsRemaining int      `json:"monthsRemaining"`
	Uptime          []Uptime `json:"monthlyUptime"`
	NoticeGiven     bool     `json:"noticeGiven"`
	NoticeDate      Day      `json:"noticeDate"`
	ObservedAt      Day      `json:"observedAtDate"`
	CuredAt         *Day     `json:"curedAtDate"`
}

// check refuses facts that cannot be.
func (f Facts) check() error {
	for i, u := range f.Uptime {
		if slices.ContainsFunc(f.Uptime[:i], func(earlier Uptime) bool { return earlier.Month == u.Month }) {
			return domain.Invalid("the month %s is listed twice", u.Month)
		}
	}
	if f.ObservedAt < f.NoticeDate {
		return domain.Invalid("observedAtDate is before noticeDate")
	} else if f.CuredAt != nil && *f.CuredAt < f.NoticeDate {
		return domain.Invalid("curedAtDate is before noticeDate")
	}
	return nil
}

// misses returns the listed months whose uptime is under limit, in order.
func (f Facts) misses(limitBps int) (months []Month) {
	for _, u := range f.Uptime {
		if u.Bps < limitBps {
			months = append(months, u.Month)
		}
	}
	slices.Sort(months)
	return months
}

// noticeObstacle returns why notice does not yet let the customer leave, or "".
func (f Facts) noticeObstacle(deadline Day) string {
	switch {
	case !f.NoticeGiven:
		return "No written notice was given."
	case f.ObservedAt < deadline:
		return "The vendor has until " + deadline.String() + " to cure."
	case f.CuredAt != nil && *f.CuredAt <= deadline:
		return "The vendor cured in time."
	}
	return ""
}

// Outcome is what the customer is owed, and may do.
type Outcome struct {
	Credits    Cents `json:"serviceCreditsCents"`
	MayLeave   bool  `json:"terminationAvailable"`
	FutureFees Cents `json:"futureFeesCents"`
}

// settle works out the money. Each month's credit is rounded down on its own.
func (f Facts) settle(terms Terms, misses int, mayLeave, keepsCredits bool) Outcome {
	o := Outcome{MayLeave: mayLeave}
	if !mayLeave || keepsCredits {
		o.Credits = f.MonthlyFee * Cents(terms.CreditRateBps) / 10_000 * Cents(misses)
	}
	if !mayLeave {
		o.FutureFees = f.MonthlyFee * Cents(f.MonthsRemaining)
	}
	return o
}
