package domain

import (
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Written is a Domain that a file declares, so that two versions can be compared part by part.
type Written interface {
	// Source returns the file, and the starting state, which may come from another.
	Source() (file *source.File, state *value.Value)
	// Parts returns all that the file says beyond the Description, whatever its layout.
	Parts() []Part
}

// Part is one piece of a written domain, such as a guard or an effect's result.
type Part struct {
	Kind PartKind
	// Effect is the effect that the part belongs to, if any.
	Effect string
	// Name tells apart the parts of one kind, where there can be several.
	Name string
	// Value is the same for every way to spell the part.
	Value *value.Value
	// Pos is in the domain's file, except for a field of a state that has a file of its own.
	Pos value.Pos
}

// PartKind is what a part is, as a message names it.
type PartKind string

// The kinds of part.
const (
	NamePart        PartKind = "name"
	DescriptionPart PartKind = "description"
	StatePart       PartKind = "starting state's field"
	ViewPart        PartKind = "view's field"
	ClockPart       PartKind = "clock"
	PhasePart       PartKind = "phase"
	ConditionPart   PartKind = "condition"
	InvariantPart   PartKind = "invariant"
	GuardPart       PartKind = "guard"
	RoutinePart     PartKind = "routine"
	InputPart       PartKind = "input"
	StepsPart       PartKind = "steps"
	ResultPart      PartKind = "result"
)
