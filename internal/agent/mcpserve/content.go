package mcpserve

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// resultOf tells an agent how a call ended, in the target's own blocks where it gave any.
func resultOf(outcome runs.Outcome) *mcp.CallToolResult {
	answer := outcome.Answer()
	blocks := outcome.Content
	if blocks == nil && answer.Len() == 1 && answer.Get("content").Index(0).Get("data") != nil {
		blocks = answer.Get("content") // a lone image or sound is the whole result
	}
	result := &mcp.CallToolResult{IsError: outcome.Error != nil, Content: contentOf(blocks)}
	if result.Content == nil {
		result.Content = []mcp.Content{&mcp.TextContent{Text: answer.Text()}}
	}
	isOnlyBlocks := blocks != nil && answer.Get("content") == blocks
	if outcome.Error == nil && answer.Kind() == value.Object && !isOnlyBlocks {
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
