package browser

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
)

const (
	// A page often swaps its tools just after a call.
	longestWaitForTool = 5 * time.Second
	formFillTime       = time.Second
)

type invocation struct {
	FrameID  cdp.FrameID  `json:"frameId"`
	ToolName string       `json:"toolName"`
	Input    *value.Value `json:"input"`
}

// invokeTool names the tool, as Chromium 156 requires. The generated command knows only the later toolId.
var invokeTool = cdp.Command[invocation, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

func failure(code, format string, args ...any) *domain.Refusal {
	return domain.Refuse(code, "Check the input and the page, then try again.", format, args...)
}

// Call calls a tool as an agent would, and returns its result or why it failed.
func (p *Page) Call(name string, args *value.Value) (*value.Value, *domain.Refusal) {
	tool, found := p.await(name)
	if !found {
		return nil, domain.Refuse(replay.ToolUnavailable, "List the tools again, and call one that is on offer.", "the page does not register %s", name)
	}
	session, timeout := *tool.frame.session, p.CallTimeout
	if tool.waitsForPerson {
		timeout = min(timeout, formFillTime)
	}
	ctx, cancel := context.WithTimeout(session, timeout)
	defer cancel()
	// The raw events are read here, since the library's decoder stops at a lone surrogate.
	responses, unsubscribe := chromedp.FromContext(session).Target.Subscribe(webmcp.ToolResponded.Method)
	defer unsubscribe()
	started, err := chromedp.Call(ctx, invokeTool, invocation{tool.frame.id, name, args})
	if err != nil && ctx.Err() == nil {
		return nil, failure(replay.ToolError, "%v", err)
	}
	for open := true; open && ctx.Err() == nil; {
		var raw []byte
		select {
		case raw, open = <-responses:
			if response, _ := value.ParseJSON(string(raw)); response.Get("invocationId").Str() == started.InvocationID && response != nil {
				p.settle(quietAfterCall, false)
				return outcome(response)
			}
		case <-ctx.Done():
		}
	}
	if tool.waitsForPerson {
		return value.Str("pending form submission"), nil // as webmcp-evals words it
	}
	stopping, stop := context.WithTimeout(session, time.Second)
	defer stop()
	_, _ = chromedp.Call(stopping, webmcp.CancelInvocation, webmcp.CancelInvocationParams(started)) // it has failed either way
	return nil, failure(replay.Timeout, "the tool did not answer in %v", timeout)
}

func (p *Page) await(name string) (Tool, bool) {
	for start := time.Now(); time.Since(start) < min(longestWaitForTool, p.CallTimeout) && p.Context.Err() == nil; time.Sleep(pollInterval) {
		for _, tool := range p.Tools() {
			if tool.Declaration.Get("name").Text() == name && tool.Refused == "" {
				return tool, true
			}
		}
	}
	return Tool{}, false
}

var saysError = regexp.MustCompile(`(?i)^error[:\s]`)

// outcome reads a response as webmcp-evals does: pages have no one way to say that a call failed.
func outcome(response *value.Value) (*value.Value, *domain.Refusal) {
	if status := response.Get("status").Str(); status != "Completed" {
		thrown, _, _ := strings.Cut(response.At("exception", "description").Or(response.At("exception", "value")).Str(), "\n    at ")
		return nil, failure(replay.ToolError, "%s", cmp.Or(response.Get("errorText").Str(), thrown, status))
	}
	output := response.Get("output").Or(value.Nil)
	flagged := output.Get("isError").IsTrue()
	if said := output.At("content", "0", "text"); said.Kind() == value.String {
		parsed, _ := value.ParseJSON(said.Str())
		output = parsed.Or(said)
	}
	switch problem := output.Get("error"); {
	case problem.Get("code").Str() != "":
		return nil, &domain.Refusal{Code: problem.Get("code").Str(), Message: problem.Get("message").Str(), Recovery: problem.Get("recovery").Str()}
	case flagged, problem.Str() != "", output.Get("success").IsFalse(), saysError.MatchString(output.Str()):
		return nil, failure(replay.ToolError, "%s", problem.Or(output).Text())
	}
	return output, nil
}
