package tour

import (
	"toolpact/internal/analysis/explore"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/value"
	"toolpact/internal/run/suite"
)

// Seeds returns where exploring can go on from a case that was played: its script, as far as that is calls that worked and hold no secret.
func Seeds(c *suite.Case, played *suite.Result) []explore.Scenario {
	if c.State != nil || c.URL != "" || c.Setup != nil {
		return nil
	}
	var seed explore.Scenario
	for _, step := range played.Steps {
		if step.Tool == "" || step.Error != nil || holdsSecret(step.Args) {
			break
		}
		seed = seed.With(explore.Step{Step: step.Step})
	}
	if seed.Steps == nil {
		return nil
	}
	return []explore.Scenario{seed}
}

func holdsSecret(args *value.Value) (does bool) {
	value.WalkScalars(args, func(_ value.Path, given *value.Value) {
		does = does || secret.IsHidden(given) || secret.HasHiddenPart(given)
	})
	return does
}
