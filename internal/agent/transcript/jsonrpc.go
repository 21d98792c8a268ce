package transcript

import (
	"cmp"
	"slices"
	"strings"

	"toolpact/internal/data/value"
)

// rpcState is what an MCP log has left open.
type rpcState struct {
	// serverAsked holds the ids of a server's own requests, which it counts apart.
	serverAsked []string
	// retried holds the calls that were answered with input_required, and so are to come again.
	retried []*event
}

var serverRequests = []string{"sampling/", "roots/", "elicitation/"}

// jsonRPC reads a message of MCP, bare or wrapped with the name of its server.
func jsonRPC(c *collector, node *value.Value) bool {
	server := label(node.Get("serverId"))
	if node.Get("jsonrpc") == nil {
		node = node.Get("message")
	}
	if node.Get("jsonrpc") == nil {
		return false
	}
	// The JSON keeps the id 7 apart from "7".
	id, method, params, result := server+" "+node.Get("id").String(), node.Get("method").Str(), node.Get("params"), node.Get("result")
	c.model = cmp.Or(params.Get("clientInfo").Or(params.At("_meta", "io.modelcontextprotocol/clientInfo")).Get("name").Str(), c.model)
	switch {
	case method == "tools/call":
		c.rpcCall(node, id)
	case method != "":
		if slices.ContainsFunc(serverRequests, func(prefix string) bool { return strings.HasPrefix(method, prefix) }) {
			c.rpc.serverAsked = append(c.rpc.serverAsked, id)
		}
	case result.Get("resultType").Str() == "input_required" && len(c.open[id]) > 0:
		call := c.open[id][0]
		c.answer(id, value.Str("the server asked for input, and the call was not made again"), true)
		c.rpc.retried = append(c.rpc.retried, call)
	case isToolResult(result):
		c.answer(id, result, false)
	case slices.Contains(c.rpc.serverAsked, id):
		i := slices.Index(c.rpc.serverAsked, id)
		c.rpc.serverAsked = slices.Delete(c.rpc.serverAsked, i, i+1)
	case node.Get("error").IsSet():
		c.answer(id, node.Get("error"), true)
	}
	return true
}

func (c *collector) rpcCall(node *value.Value, id string) {
	params := node.Get("params")
	name, args := params.Get("name").Str(), Arguments(params.Get("arguments"))
	i := slices.IndexFunc(c.rpc.retried, func(call *event) bool { return call.Tool == name && value.Equal(call.Args, args) })
	if i < 0 || params.Pick("inputResponses", "requestState").Len() == 0 {
		c.ask(node, id, name, args)
		return
	}
	call := c.rpc.retried[i]
	call.id, call.isAnswered, call.Error = id, false, nil
	c.rpc.retried, c.open[id] = slices.Delete(c.rpc.retried, i, i+1), append(c.open[id], call)
}

// isToolResult tells a tool's result from the client's answers to sampling and elicitation.
func isToolResult(result *value.Value) bool {
	return result.Get("structuredContent") != nil || result.Get("content").Kind() == value.Array && result.Pick("role", "action").Len() == 0
}
