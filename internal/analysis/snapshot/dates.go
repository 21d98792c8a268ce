package snapshot

import (
	"slices"
	"strings"
	"time"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/snapfile"
)

const day = 24 * time.Hour

// Morning returns the time at which a snapshot that is made now starts the page's clock: one at which shops are open.
func Morning(now time.Time) time.Time { return now.UTC().Truncate(day).Add(10 * time.Hour) }

// timing says when a scenario is played. The page's clock can be put back, and a server's cannot.
type timing struct {
	// ahead is added to the page's clock, and argDays to the dates among the arguments.
	ahead   time.Duration
	argDays int
	// moves are the numbers of days by which the dates in results may have moved. The first is that of the days that have passed.
	moves []int
}

// laterTimings returns the ways to play a scenario as of today, for a site whose dates come from a server.
func laterTimings(s *snapfile.Scenario, now time.Time) (timings []timing) {
	local := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	for _, days := range slices.Compact([]int{daysBetween(s.Now, now), daysBetween(s.Now, local)}) {
		if days == 0 {
			continue
		}
		timings = append(timings, timing{ahead: time.Duration(days) * day, moves: []int{days}})
		if weeks := wholeWeeks(days); weeks != days || hasDateArgs(s) {
			sameWeekday := timing{ahead: time.Duration(weeks) * day, moves: []int{days, weeks}}
			if hasDateArgs(s) {
				sameWeekday.argDays = weeks
			}
			timings = append(timings, sameWeekday)
		}
		if hasDateArgs(s) && wholeWeeks(days) != days {
			timings = append(timings, timing{ahead: time.Duration(days) * day, argDays: days, moves: []int{days}})
		}
	}
	return timings
}

func daysBetween(from, to time.Time) int { return int(Morning(to).Sub(Morning(from)) / day) }

// wholeWeeks rounds days up, so that a date keeps its weekday.
func wholeWeeks(days int) int { return (days + 6) / 7 * 7 }

var date = text.Regexp(`\d{4}-\d\d-\d\d`)

func hasDateArgs(s *snapfile.Scenario) bool {
	return s.Case == "" && slices.ContainsFunc(s.Steps, func(step snapfile.Step) bool { return date().MatchString(step.Args.String()) })
}

func hasDates(s *snapfile.Scenario) bool {
	return hasDateArgs(s) || slices.ContainsFunc(s.Steps, func(step snapfile.Step) bool { return date().MatchString(step.Said.String()) })
}

func movedDate(written string, days int) string {
	parsed, err := time.Parse(time.DateOnly, written)
	if err != nil {
		return written
	}
	return parsed.AddDate(0, 0, days).Format(time.DateOnly)
}

func withDatesMoved(v *value.Value, days int) *value.Value {
	return value.MapScalars(v, func(scalar *value.Value) *value.Value {
		if days == 0 || scalar.Kind() != value.String {
			return scalar
		}
		return value.Str(date().ReplaceAllStringFunc(scalar.Str(), func(written string) string { return movedDate(written, days) }))
	})
}

// movedBack returns a text with each date that has moved from one of a held text's as it is there.
func (t timing) movedBack(said, held string) string {
	were := date().FindAllString(held, -1)
	return date().ReplaceAllStringFunc(said, func(is string) string {
		if len(were) == 0 || is != were[0] && !slices.ContainsFunc(t.moves, func(days int) bool { return movedDate(were[0], days) == is }) {
			return is
		}
		was := were[0]
		were = were[1:]
		return was
	})
}

var moment = text.Regexp(`(\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d| ?[AP]M)?`)

// withoutMoments marks the readings of a server's clock, which quick runs may share: the time now, and any second of the weeks around it.
func withoutMoments(v *value.Value, now time.Time) *value.Value {
	const near = 40 * day
	var minutes []string
	for _, t := range []time.Time{now, now.UTC(), now.Add(-time.Minute), now.UTC().Add(-time.Minute)} {
		minutes = append(minutes, t.Format("15:04"), t.Format("3:04"), t.Format("03:04"))
	}
	isNear := func(t time.Time) bool { return now.Sub(t).Abs() < near }
	return value.MapScalars(v, func(scalar *value.Value) *value.Value {
		if n := int64(scalar.Float()); scalar.Kind() == value.Number && (isNear(time.Unix(n, 0)) || isNear(time.UnixMilli(n))) {
			return markFor(value.Number)
		} else if scalar.Kind() != value.String {
			return scalar
		}
		marked := moment().ReplaceAllStringFunc(scalar.Str(), func(written string) string {
			parts := moment().FindStringSubmatch(written)
			itsDay, seconds := parts[1], parts[2]
			parsed, _ := time.Parse(time.DateOnly, date().FindString(itsDay)) // with none, it is not near
			isNow := slices.ContainsFunc(minutes, func(minute string) bool { return strings.HasPrefix(written[len(itsDay):], minute) })
			switch {
			case isNow && (itsDay == "" || now.Sub(parsed).Abs() < day+14*time.Hour && daysBetween(parsed, now) >= 0):
				return anyPart
			case isNear(parsed) && (isNow || strings.Trim(seconds, ":0.") != "" && !strings.HasPrefix(seconds, ":59")):
				return itsDay + anyPart
			}
			return written
		})
		if marked == anyPart {
			return markFor(value.String)
		}
		return value.Str(marked)
	})
}
