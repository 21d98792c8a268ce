package domain

import "toolpact/internal/data/value"

// Clues say what an effect compares one input with, or looks it up in. A search draws its arguments from there.
type Clues struct {
	// Fields are names within the state, at any depth.
	Fields []string
	Values []*value.Value
}

// Watcher is a Domain that can tell how its tests went, so that a search can find where each one turns.
type Watcher interface {
	// Watch returns the tests that an action runs, and the conditions as it leaves them.
	Watch(w World, action Action) []Reading
}

// Reading is how one test, or one part of a test, went.
type Reading struct {
	// Test tells it from the domain's other tests.
	Test string
	// Side is -1, 0 or 1 for less, equal or greater; and -1 or 1 for false or true.
	Side int
	// Distance is how far apart two numbers were.
	Distance float64
}
