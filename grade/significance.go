package grade

import "math"

// Paired is one case's runs under two versions.
type Paired struct{ Old, New Trials }

// Shift is how the pass rate moved between two separate recordings, and whether chance explains it.
type Shift struct {
	// Change is the mean over cases of the new pass rate less the old.
	Change float64 `json:"change"`
	// Low and High bound its 95% interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the two-sided chance of a shift this large if the version made no difference.
	P float64 `json:"p"`
}

// Significant reports whether chance would give such a shift at most one time in twenty.
func (s Shift) Significant() bool { return s.P <= 0.05 }

// Compare makes the exact test of pass rates stratified by case. If the version
// makes no difference, a case's passes fall on its old and new runs at random,
// so the new side's passes are a sum of hypergeometric counts. With one run a
// side this is McNemar's exact test, and with one case Fisher's.
func Compare(cases []Paired) Shift {
	var change, variance float64
	total, observed := distribution{chances: []float64{1}}, 0
	for _, c := range cases {
		change += c.New.Rate() - c.Old.Rate()
		// The variance under no difference, which is also right for a single run a side.
		runs, passed := float64(c.Old.Runs+c.New.Runs), float64(c.Old.Passed+c.New.Passed)
		variance += passed * (runs - passed) / (runs - 1) / float64(c.Old.Runs) / float64(c.New.Runs)
		total, observed = total.plus(hypergeometric(c)), observed+c.New.Passed
	}
	var below, above float64
	for i, chance := range total.chances {
		if total.least+i <= observed {
			below += chance
		}
		if total.least+i >= observed {
			above += chance
		}
	}
	// Runs that all agree have no variance, yet rule out only so much. Two
	// imagined disagreements keep the interval honest, as in Agresti and Min's.
	var unseen float64
	for _, c := range cases {
		unseen += 2 / math.Pow(float64(min(c.Old.Runs, c.New.Runs)), 2) / float64(len(cases))
	}
	count := float64(max(len(cases), 1))
	change, margin := change/count, 1.96*math.Sqrt(variance+unseen)/count
	return Shift{Change: change, Low: max(change-margin, -1), High: min(change+margin, 1), P: min(2*min(below, above), 1)}
}

// distribution gives the chances of the whole numbers from least upward.
type distribution struct {
	least   int
	chances []float64
}

func hypergeometric(c Paired) distribution {
	logChoose := func(n, k int) float64 {
		a, _ := math.Lgamma(float64(n + 1))
		b, _ := math.Lgamma(float64(k + 1))
		c, _ := math.Lgamma(float64(n - k + 1))
		return a - b - c
	}
	passed := c.Old.Passed + c.New.Passed
	d := distribution{least: max(passed-c.Old.Runs, 0)}
	for k := d.least; k <= min(passed, c.New.Runs); k++ {
		d.chances = append(d.chances, math.Exp(logChoose(c.New.Runs, k)+logChoose(c.Old.Runs, passed-k)-logChoose(c.Old.Runs+c.New.Runs, passed)))
	}
	return d.trimmed()
}

func (d distribution) plus(other distribution) distribution {
	sum := distribution{d.least + other.least, make([]float64, len(d.chances)+len(other.chances)-1)}
	for i, p := range d.chances {
		for j, q := range other.chances {
			sum.chances[i+j] += p * q
		}
	}
	return sum.trimmed()
}

// trimmed drops tails too thin to matter, which keeps a million runs cheap.
func (d distribution) trimmed() distribution {
	const negligible = 1e-15
	for d.chances[0] < negligible {
		d.least, d.chances = d.least+1, d.chances[1:]
	}
	for d.chances[len(d.chances)-1] < negligible {
		d.chances = d.chances[:len(d.chances)-1]
	}
	return d
}
