package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
	"toolpact/internal/target/answer"
)

type invokeParams struct {
	FrameID  cdp.FrameID  `json:"frameId"`
	ToolName string       `json:"toolName"`
	Input    *value.Value `json:"input"`
}

// invokeTool names the tool, as Chromium 156 requires. The generated command knows only the later toolId.
var invokeTool = cdp.Command[invokeParams, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

// invocation is a call that has been handed to the browser.
type invocation struct {
	id   string
	tool found
	// refusal is set where the browser did not take it.
	refusal error
	// submitted is how many forms had been submitted for agents when it began.
	submitted int
}

func (p *Page) call(ctx context.Context, request target.Request) (runs.Outcome, error) {
	if err := p.beginStep(ctx, request.Dialogs); err != nil {
		return runs.Outcome{}, err
	}
	filled := p.view.filled
	call := p.invoke(ctx, request.Step)
	if call.tool.declaration.Get("form").Str() == contract.ManualForm && call.refusal == nil {
		if waits, err := p.awaitFilling(ctx, call, filled); err != nil || waits {
			p.pending[request.Number] = call
			return runs.Outcome{Pending: true, Result: value.Str("pending form submission")}, err // as webmcp-evals words it
		}
	}
	outcome := p.awaitAnswer(ctx, call, p.site.settings.CallTimeout)
	if p.tab.hasOverflowed.Swap(false) {
		return runs.Outcome{}, fmt.Errorf("the result of %s is over the limit of %d MiB; %w", request.Tool, largestAnswer>>20, target.ErrTooLarge)
	}
	return p.conclude(ctx, outcome)
}

func (p *Page) invoke(ctx context.Context, step runs.Step) *invocation {
	tool := p.view.find(step.Tool)
	if tool == nil {
		return &invocation{refusal: errors.New("the tool has gone")}
	}
	p.called = tool.frame
	bounded, cancel := context.WithTimeout(ctx, longestFreeze)
	defer cancel()
	started, err := send(bounded, tool.frame.session, invokeTool, invokeParams{tool.frame.id, step.Tool, step.Args})
	if bounded.Err() != nil {
		err = nil // the handler is still running, and will be seen not to answer
	}
	return &invocation{id: started.InvocationID, tool: *tool, refusal: err, submitted: p.view.submitted}
}

// awaitFilling reports whether a form has been filled and waits for a person. Otherwise it has answered.
func (p *Page) awaitFilling(ctx context.Context, call *invocation, filled int) (waits bool, err error) {
	err = p.keepTrying(ctx, time.Second, func() (bool, error) {
		err := p.refresh(ctx)
		return p.hasAnswered(call) || p.view.filled > filled, err
	})
	return !p.hasAnswered(call) && p.view.submitted == call.submitted, err
}

func (p *Page) hasAnswered(call *invocation) (has bool) {
	p.tab.read(func() { has = p.tab.answers[call.id] != nil })
	return has
}

// hurryAfter is how long a call has to answer before its timers are looked at.
const hurryAfter = 10 * time.Millisecond

// While toolpact picks the calls, one is given up once it has had nothing left to wait for, for this long.
const stuckFor = time.Second

func (p *Page) awaitAnswer(ctx context.Context, call *invocation, limit time.Duration) runs.Outcome {
	if call.refusal != nil {
		return answer.Failed("%v", call.refusal)
	}
	t := p.tab
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var response *value.Value
	answered := func() bool {
		response = t.answers[call.id]
		return response != nil
	}
	began, moved := time.Now(), time.Now()
	for bounded.Err() == nil && t.top.session.ctx.Err() == nil && time.Since(moved) < stuckFor {
		if t.await(bounded, hurryAfter, answered) {
			return p.outcomeOf(response)
		}
		if !p.isStuck(bounded, call, limit, time.Since(began)) {
			moved = time.Now()
		}
	}
	p.giveUp(ctx, call)
	return runs.Failure(domain.Refuse(runs.Timeout, "Check the page, then try again.", "the tool did not answer in %v", limit))
}

// isStuck moves a call along that only waits for a timer, and reports whether it is known to wait for nothing.
func (p *Page) isStuck(ctx context.Context, call *invocation, limit, waited time.Duration) bool {
	var isIdle bool
	p.tab.read(func() { isIdle = len(p.tab.traffic.open) == 0 && !p.tab.loading })
	if !isIdle {
		return false
	}
	if hurried, err := call.tool.frame.ask(ctx, "hurry"); hurried.IsTrue() || !p.guarded || waited < 20*hurryAfter || err != nil {
		return p.guarded && errors.Is(err, errFrozen)
	}
	stuck, _ := call.tool.frame.ask(ctx, "isStuck", value.Int(limit.Milliseconds())) // the document may be going
	return stuck.IsTrue()
}

func (p *Page) giveUp(ctx context.Context, call *invocation) {
	t := p.tab
	asking, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	// A handler that never yields would freeze the tab. It has failed either way.
	if _, err := t.top.evaluate(asking, "0"); err != nil {
		t.spoilt.Store(true)
		go func() { _ = tell(t.top.session.ctx, t.top.session, runtime.TerminateExecution, cdp.Empty{}) }()
	}
	_ = tell(asking, call.tool.frame.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams{InvocationID: call.id})
}

func (p *Page) outcomeOf(response *value.Value) runs.Outcome {
	if status := response.Get("status").Str(); status != "Completed" {
		thrown, _, _ := strings.Cut(response.At("exception", "description").Or(response.At("exception", "value")).Str(), "\n    at ")
		return answer.Failed("%s", source.RedactedIn(cmp.Or(response.Get("errorText").Str(), thrown, status)))
	}
	return answer.Read(response.Get("output"), p.site.settings.Fails())
}

// conclude lets the page come to rest after a step, and fails the step if the page threw meanwhile.
func (p *Page) conclude(ctx context.Context, outcome runs.Outcome) (_ runs.Outcome, err error) {
	if p.view, err = p.tab.settle(ctx, horizonOfStep); err != nil {
		return outcome, err
	}
	for _, thrown := range p.takeThrown() {
		if line := firstLine(thrown); outcome.Error == nil && !p.background[thrownAt(thrown)] && !p.isRefusedRegistration(line) {
			outcome = answer.Failed("the page threw meanwhile: %s", line)
		}
	}
	if status := p.errorPage(); status != 0 && outcome.Error == nil {
		outcome = answer.Failed("it led to %s, for which the server answered %d", routeOf(p.view.url), status)
	}
	p.sight(ctx)
	return outcome, nil
}

// isRefusedRegistration reports whether an error is the browser's refusal of a tool, which is told as that.
func (p *Page) isRefusedRegistration(thrown string) bool {
	return strings.HasPrefix(thrown, "AbortError") || slices.ContainsFunc(p.view.tools, func(tool found) bool {
		why := tool.declaration.Get(contract.RefusedKey).Str()
		return why != "" && strings.HasSuffix(thrown, why)
	})
}

// settlePending returns the answers of the forms that have been submitted, reset or taken away.
func (p *Page) settlePending(ctx context.Context, request target.Request) (settled map[int]runs.Outcome, err error) {
	settled = map[int]runs.Outcome{}
	for _, number := range slices.Sorted(maps.Keys(p.pending)) {
		call := p.pending[number]
		name := call.tool.declaration.Get("name").Text()
		switch {
		case number == request.Number:
		case request.Tool == name || p.view.find(name) == nil && request.Tool != "":
			delete(p.pending, number) // it was filled again, or left: it stays as never submitted
		case request.Tool == "" && p.wasSubmitted(ctx, call):
			delete(p.pending, number)
			if settled[number], err = p.conclude(ctx, p.awaitAnswer(ctx, call, p.site.settings.CallTimeout)); err != nil {
				return nil, err
			}
		}
	}
	return settled, nil
}

func (p *Page) wasSubmitted(ctx context.Context, call *invocation) bool {
	name := call.tool.declaration.Get("name")
	if submitted, _ := call.tool.frame.ask(ctx, "wasSubmitted", name); submitted.IsTrue() { // the document may have gone
		return true
	}
	isGone := p.view.find(name.Text()) == nil
	return p.hasAnswered(call) || isGone && p.tab.await(ctx, time.Second, func() bool { return p.tab.answers[call.id] != nil })
}
