// Package recording answers calls as they were answered before, where there is no domain to ask.
package recording

import (
	"context"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// Recording is a target that gives each step the outcome that it comes with.
type Recording struct {
	// Contract is nil where there is none.
	Contract *contract.Contract
	// Run, if set, holds what a live site showed at the end.
	Run *runs.Run
	// Mock, if set, answers the calls that come with no outcome.
	Mock func(target.Request) *value.Value
}

var anyTool = contract.ToolOf(value.MustParse(`{"inputSchema":true}`))

// Senses implements target.Target.
func (r *Recording) Senses() target.Senses {
	if r.Run == nil {
		return target.Senses{}
	}
	senses := target.Senses{Page: r.Run.Page != nil}
	if ending := r.Run.Ending; ending != nil {
		senses.State, senses.Route, senses.Tools = ending.State != nil, ending.Route != "", true
	}
	return senses
}

// Start implements target.Target.
func (*Recording) Start(context.Context, target.Start) error { return nil }

// Tools implements target.Target: those at the end of the recorded run, or else all of the contract's.
func (r *Recording) Tools(context.Context) (tools []*contract.Tool, _ error) {
	if r.Senses().Tools {
		for _, name := range r.Run.Ending.Tools {
			tools = append(tools, &contract.Tool{Name: name})
		}
		return tools, nil
	}
	for _, t := range r.Contract.Tools {
		if r.Contract.Tool(t.Name) == t {
			tools = append(tools, t)
		}
	}
	return tools, nil
}

// Find implements target.Target. Nothing says that a tool was not on offer.
func (r *Recording) Find(_ context.Context, name string) (*contract.Tool, error) {
	if r.Contract == nil {
		return anyTool, nil
	}
	return r.Contract.Tool(name), nil
}

// Take implements target.Target.
func (r *Recording) Take(_ context.Context, request target.Request) (target.Reply, error) {
	reply := target.Reply{Outcome: request.Outcome}
	if r.Mock != nil && request.Tool != "" {
		reply.Result = r.Mock(request)
	}
	return reply, nil
}

// Observe implements target.Target.
func (r *Recording) Observe(context.Context, []string) (seen target.Observation, _ error) {
	if r.Run != nil {
		seen.Page = r.Run.Page
	}
	if r.Senses().Tools {
		seen.State, seen.Route = r.Run.Ending.State, r.Run.Ending.Route
	}
	return seen, nil
}
