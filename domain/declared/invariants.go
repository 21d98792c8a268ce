package declared

import (
	"toolpact/domain"
	"toolpact/internal/data/value"
)

func (c *compiler) invariants(written *value.Value) {
	state := outline{[]*value.Value{c.start.State}, true}
	sees := (*scope)(nil).with("state", false, state).with("before", false, state).with("actor", false, outline{})
	if c.start.Now != "" {
		sees = sees.with("now", false, outline{})
	}
	for _, m := range written.Members() {
		test := c.condition(m.Value, sees)
		if test == nil {
			continue // the compiler has noted why
		}
		c.description.Invariants = append(c.description.Invariants, domain.Invariant{
			Name: m.Key, Location: c.File.Locate(m.KeyPos), OfState: !test.reads("before") && !test.reads("actor"),
			Holds: func(t domain.Transition) (bool, error) {
				r := &run{World: domain.World{State: t.State, Now: t.Now}, actor: t.Actor}
				r.names = append(r.names, r.bind("before", t.Before, nil))
				return test.holds(r)
			},
		})
	}
}
