package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/answer"
)

// Visit is a target on a server.
type Visit struct {
	site    *Site
	session *session
	offered []*contract.Tool
	listed  time.Time
	// stuck is set while the server owes an answer, and would likely not list its tools either.
	stuck bool
	// death says how the server died, if it has since the last Start.
	death error
}

// Senses implements target.Target.
func (*Visit) Senses() target.Senses { return target.Senses{Tools: true, Live: true} }

// Close implements target.Visit.
func (v *Visit) Close() {
	if v.session != nil {
		v.site.end(v.session)
	}
	*v = Visit{site: v.site}
}

// Start implements target.Target.
func (v *Visit) Start(ctx context.Context, _ target.Start) error {
	v.Close() // first, or the old process could write over what reset puts back
	if err := v.site.reset(ctx); err != nil {
		return err
	}
	err := v.connect(ctx, handshakeVersion)
	if refusalIn(err) != nil && v.connect(ctx, latestVersion) == nil {
		err = nil
	}
	if err != nil {
		return cmp.Or(ctx.Err(), v.site.named(err))
	}
	if err = v.list(ctx); err == nil && v.death != nil {
		return v.site.named(v.death)
	}
	return err
}

func (v *Visit) connect(ctx context.Context, version string) (err error) {
	if v.session, err = v.site.begin(); err != nil {
		return err
	}
	switch err = v.session.connect(ctx, version, v.site.startLimit()); {
	case err == nil:
		return nil
	case errors.Is(err, errSilent):
		err = fmt.Errorf("%w; check that it is an MCP server, or raise startTimeout%s", err, v.session.link.lastWords())
	}
	v.Close()
	return fmt.Errorf("it did not initialise: %w", err)
}

// list notes the server's tools. Those of one that has died stay, so that calling them says why they fail.
func (v *Visit) list(ctx context.Context) error {
	if v.session == nil {
		return errors.New("the server has not been started")
	} else if v.stuck || v.death != nil {
		return nil
	}
	tools, err := v.session.list(ctx, max(v.site.settings.CallTimeout, v.site.startLimit()))
	switch {
	case errors.Is(err, errDied):
		v.death = err
	case err != nil:
		return cmp.Or(ctx.Err(), v.site.named(fmt.Errorf("its tools cannot be listed: %w", err)))
	default:
		v.offered, v.listed = v.site.Note(target.Sighting{Tools: tools}), time.Now()
	}
	return nil
}

const (
	// A list is trusted this long, since not every server says when its tools change.
	listLifetime = 250 * time.Millisecond
	// A server that does say so may bring a tool a moment after it has answered.
	longestWaitForTool = time.Second
	waitBetweenLooks   = 25 * time.Millisecond
)

// Tools implements target.Target.
func (v *Visit) Tools(ctx context.Context) (_ []*contract.Tool, err error) {
	if time.Since(v.listed) > listLifetime || v.session.changed.Load() {
		err = v.list(ctx)
	}
	return v.offered, err
}

// Find implements target.Target.
func (v *Visit) Find(ctx context.Context, name string) (*contract.Tool, error) {
	for deadline := time.Now().Add(longestWaitForTool); ; {
		tools, err := v.Tools(ctx)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(tools, func(t *contract.Tool) bool { return t.Name == name }); i >= 0 {
			return tools[i], nil
		} else if !v.session.announcesChanges() || time.Now().After(deadline) {
			return nil, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(waitBetweenLooks):
		}
	}
}

// Observe implements target.Target. All that a server shows is its tools.
func (v *Visit) Observe(ctx context.Context, _ []string) (target.Observation, error) {
	_, err := v.Tools(ctx)
	return target.Observation{}, err
}

// Take implements target.Target.
func (v *Visit) Take(ctx context.Context, request target.Request) (target.Reply, error) {
	if request.Tool == "" {
		return target.Reply{}, fmt.Errorf("an MCP server has no person, so none can take the step %s", request.Person)
	} else if v.death != nil {
		return target.Reply{Outcome: answer.Failed("%v", v.death)}, nil
	}
	limit := v.site.settings.CallTimeout
	result, err := v.session.call(ctx, limit, request.Tool, request.Args)
	v.stuck = errors.Is(err, errSilent)
	var outcome runs.Outcome
	switch refused := refusalIn(err); {
	case ctx.Err() != nil:
		return target.Reply{}, ctx.Err()
	case err == nil:
		outcome = v.read(request.Tool, result)
	case v.stuck:
		outcome = runs.Failure(domain.Refuse(runs.Timeout, "Check the server, then try again.", "the tool did not answer in %v", limit))
	case errors.Is(err, errDied):
		v.death, outcome = err, answer.Failed("%v", err)
	case refused != nil:
		outcome = answer.Failed("%s (JSON-RPC error %d)", refused.Message, refused.Code)
	case errors.As(err, new(junkError)):
		return target.Reply{}, v.site.named(err) // nothing more can be read from it
	default:
		outcome = answer.Failed("%v", err)
	}
	return target.Reply{Outcome: outcome}, v.list(ctx)
}

func (v *Visit) read(tool string, result *value.Value) runs.Outcome {
	if result.Get("resultType").Str() == "input_required" {
		return answer.Failed("the tool asks the client for input, which toolpact cannot give")
	}
	outcome := answer.Read(result.Without("_meta", "resultType"), v.site.settings.Fails())
	hasSchema := slices.ContainsFunc(v.offered, func(t *contract.Tool) bool { return t.Name == tool && t.Output != nil })
	if hasSchema && outcome.Error == nil && result.Get("structuredContent") == nil {
		return runs.Failure(domain.Refuse(runs.InvalidOutput, "Tell the person that the server is at fault.",
			"the tool has an output schema, and its answer has no structuredContent"))
	}
	if blocks := result.Get("content"); blocks.Len() == 1 && blocks.Index(0).Get("text") == nil {
		outcome.Content = blocks // such as an image beside the structured content
	}
	return outcome
}

// Route implements target.Visit. A server has none.
func (*Visit) Route() string { return "" }
