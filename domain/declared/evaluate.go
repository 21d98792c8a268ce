package declared

import (
	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Evaluate works out one expression on a world, which may be any domain's. The input may be nil.
func Evaluate(expression string, w domain.World, input *value.Value) (*value.Value, error) {
	f := &source.File{Path: "the expression", Text: expression}
	c := &compiler{Problems: f.Problems(), model: &model{}, clues: map[string]domain.Clues{}}
	var sees *scope
	for name, v := range map[string]*value.Value{"state": w.State, "view": w.View, "input": input} {
		if v != nil {
			sees = sees.with(name, false, outline{[]*value.Value{v}, true})
		}
	}
	sees = sees.with("actor", false, outline{})
	if w.Now != "" {
		sees = sees.with("now", false, outline{})
	}
	compiled := c.compile(unwrapped(snippet{expression, 1}), sees)
	if err := c.Err(); err != nil {
		return nil, err
	}
	return compiled.value(&run{World: w, input: input, actor: domain.Agent})
}
