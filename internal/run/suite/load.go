package suite

import (
	"errors"
	"fmt"
	"sync"

	"toolpact/internal/data/value"
	"toolpact/internal/run/executor"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
)

// Load reads a suite. A case that does not fit the contract is kept, with its Err set.
func Load(l load.Loader, spec load.Spec) (*Suite, error) {
	var c *contract.Contract
	var err error
	if spec.Contract != "" {
		c, err = l.Contract(spec.Contract, spec.Domain)
	} else if spec.Domain != "" {
		c, err = l.BareContract(spec.Domain)
	}
	if err != nil {
		return nil, err
	}
	return LoadFor(l, c, spec)
}

// LoadFor is Load for a contract that has been loaded.
func LoadFor(l load.Loader, c *contract.Contract, spec load.Spec) (*Suite, error) {
	var all []*cases.Case
	var state *value.Value
	var casesErr, stateErr error
	if spec.Cases != nil {
		all, casesErr = l.Cases(spec.Cases)
	}
	if spec.State != "" {
		state, stateErr = l.State(spec.State)
	}
	if err := errors.Join(casesErr, stateErr); err != nil {
		return nil, err
	}
	x, err := executor.New(c)
	if err != nil {
		return nil, err
	}
	s := &Suite{Executor: x, state: state, live: spec.Live, secretive: secretiveTools(c), ToolsDigest: func() string { return "" }}
	if c != nil {
		s.ToolsDigest = sync.OnceValue(c.Digest)
	}
	if s.Domain != nil {
		if s.Initial, err = s.Domain.Start(state, ""); err != nil {
			return nil, fmt.Errorf("%s: this state cannot be used: %w", spec.State, err)
		}
	} else if state != nil {
		return nil, fmt.Errorf("%s: this state cannot be used without a domain; name one in the contract or with --domain", spec.State)
	}
	return s.With(all), nil
}
