// Package model answers calls from a contract's domain.
package model

import (
	"context"
	"errors"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Model is a target whose every outcome is the domain's.
type Model struct {
	contract *contract.Contract
	world    domain.World
	// fault is a condition that could not be tested. It shows when its tool is called.
	fault error
}

// New returns the model of a contract that has a domain.
func New(c *contract.Contract) *Model { return &Model{contract: c} }

// Senses implements target.Target.
func (*Model) Senses() target.Senses { return target.Senses{State: true, View: true, Tools: true} }

// Start implements target.Target.
func (m *Model) Start(_ context.Context, start target.Start) error {
	m.world = start.World
	return nil
}

// Tools implements target.Target.
func (m *Model) Tools(context.Context) (tools []*contract.Tool, _ error) {
	for _, t := range m.contract.Tools {
		if offered, _ := m.offers(t); offered {
			tools = append(tools, t)
		}
	}
	return tools, nil
}

// Find implements target.Target.
func (m *Model) Find(_ context.Context, name string) (*contract.Tool, error) {
	t := m.contract.Tool(name)
	var offered bool
	if offered, m.fault = m.offers(t); !offered && m.fault == nil {
		return nil, nil
	}
	return t, nil
}

func (m *Model) offers(t *contract.Tool) (offered bool, fault error) {
	offered = m.contract.Offers(t, func(condition string) bool {
		holds, err := m.contract.Domain.Holds(condition, m.world)
		fault = errors.Join(fault, err)
		return holds
	})
	return offered, fault
}

// Take implements target.Target. A click or the like is nothing to a model.
func (m *Model) Take(_ context.Context, request target.Request) (target.Reply, error) {
	reply := target.Reply{World: m.world}
	if request.IsByHand() {
		return reply, nil
	} else if request.Tool != "" && m.fault != nil {
		reply.Outcome = runs.Failure(m.fault)
		return reply, nil
	}
	applied, err := m.contract.Domain.Apply(m.world, domain.Action{Actor: request.Actor(), Effect: request.Effect, Input: request.Input})
	if err != nil {
		reply.Outcome = runs.Failure(err)
	} else {
		reply.Result = applied.Result.Or(value.Nil)
	}
	reply.Agreement = Agreement(request.Outcome, reply.Outcome)
	if stands(request.Outcome, reply.Outcome) {
		reply.Outcome = request.Outcome
	}
	if reply.Error == nil {
		if request.Silent {
			applied.View = m.world.View
		}
		m.world = applied.World
		reply.World = m.world
	}
	return reply, nil
}

// Observe implements target.Target.
func (m *Model) Observe(context.Context, []string) (target.Observation, error) {
	return target.Observation{World: m.world}, nil
}
