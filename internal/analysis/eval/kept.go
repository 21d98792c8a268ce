package eval

import "toolpact/internal/run/suite"

// Detail is how much of each run a report keeps.
type Detail struct {
	// JSON keeps every run for the JSON report, on disk if there are many.
	JSON bool
	// Runs is how many of the runs that pass stay in memory, and how many of the others.
	Runs int
}

// Kept holds the runs that a Detail asks for.
type Kept struct {
	Results []*suite.Result
	// passed and failed count all that were offered.
	passed, failed int
}

// Add keeps a run, if there is room for its kind.
func (k *Kept) Add(r *suite.Result, most int) {
	count := &k.failed
	if r.Passed {
		count = &k.passed
	}
	if *count++; *count <= most {
		k.Results = append(k.Results, r)
	}
}

// Offered returns how many runs there were to keep.
func (k *Kept) Offered() int { return k.passed + k.failed }
