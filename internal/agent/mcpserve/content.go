package mcpserve

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
)

// resultOf tells an agent how a call ended, in the target's own blocks where it gave any.
func resultOf(outcome runs.Outcome, isAnyStructure bool) *mcp.CallToolResult {
	answer := outcome.Answer()
	blocks := outcome.Content
	if blocks == nil && answer.Len() == 1 && answer.Get("content").Index(0).Get("data") != nil {
		blocks = answer.Get("content") // a lone image or sound is the whole result
	}
	// The library sets resultType only for a tool that it knows, and newer clients throw without it. Older ones pass over it.
	result := &mcp.CallToolResult{}
	_ = json.Unmarshal([]byte(`{"resultType": "complete"}`), result)
	result.IsError, result.Content = outcome.Error != nil, contentOf(blocks)
	if result.Content == nil {
		result.Content = []mcp.Content{&mcp.TextContent{Text: answer.Text()}}
	}
	isOnlyBlocks := blocks != nil && answer.Get("content") == blocks
	if outcome.Error == nil && (answer.Kind() == value.Object || isAnyStructure) && !isOnlyBlocks {
		result.StructuredContent = answer
	}
	return result
}

// contentOf passes on as text any block that MCP does not define.
func contentOf(blocks *value.Value) (content []mcp.Content) {
	for _, block := range blocks.Items() {
		var read mcp.CallToolResult
		reply := value.Obj(value.Field("content", value.List(block)))
		if block.Kind() != value.Object || json.Unmarshal(reply.AppendJSON(nil), &read) != nil {
			read.Content = []mcp.Content{&mcp.TextContent{Text: block.Get("text").Or(block).Text()}}
		}
		content = append(content, read.Content...)
	}
	return content
}

// isModern reports whether a request is under MCP 2026-07-28 or later, where a structured result need not be an object.
func isModern(request mcp.Request) bool {
	session, ok := request.GetSession().(*mcp.ServerSession)
	return ok && session.InitializeParams() != nil && session.InitializeParams().ProtocolVersion >= "2026-07-28"
}

func toolFor(declaration *value.Value) *mcp.Tool {
	tool := &mcp.Tool{
		Name: declaration.Get("name").Str(), Title: declaration.Get("title").Str(), Description: declaration.Get("description").Str(),
		InputSchema: declaration.Get("inputSchema").With("type", value.Str("object")),
	}
	if output := declaration.Get("outputSchema"); output.Kind() == value.Object {
		tool.OutputSchema = output
	}
	hints := declaration.Get("annotations")
	if hints.Len() == 0 {
		return tool
	}
	stated := func(hint *value.Value) *bool {
		if hint.Kind() != value.Bool {
			return nil
		}
		return new(hint.IsTrue())
	}
	tool.Annotations = &mcp.ToolAnnotations{
		Title: hints.Get("title").Str(), ReadOnlyHint: hints.Get(contract.ReadOnlyHint).IsTrue(), IdempotentHint: hints.Get("idempotentHint").IsTrue(),
		DestructiveHint: stated(hints.Get("destructiveHint")), OpenWorldHint: stated(hints.Get("openWorldHint")),
	}
	// MCP's nearest word for consequential is destructive. WebMCP's own hints go along as metadata.
	if tool.Annotations.DestructiveHint == nil && hints.Get(contract.ConsequentialHint).IsTrue() {
		tool.Annotations.DestructiveHint = new(true)
	}
	tool.Meta = mcp.Meta{"webmcp/annotations": hints}
	return tool
}

// forOlderClients leaves out each output schema that is not of an object, for which they would refuse the whole list.
func forOlderClients(list *mcp.ListToolsResult) {
	for i, tool := range list.Tools {
		if output, ok := tool.OutputSchema.(*value.Value); ok && output.Get("type").Str() != "object" {
			plainer := *tool
			plainer.OutputSchema, list.Tools[i] = nil, &plainer
			if output.Get("type") == nil && output.Get("properties") != nil {
				plainer.OutputSchema = output.With("type", value.Str("object"))
			}
		}
	}
}
