package cases

import (
	"cmp"
	"slices"
	"strconv"

	"toolpact/grade"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// webmcpEvalsCase reads one case of an evals.json of GoogleChromeLabs/webmcp-tools.
func (r reader) webmcpEvalsCase(node *value.Value, position int) *Case {
	c := &Case{File: r.File, Node: node, Unnamed: true, ID: cmp.Or(node.Get("name").Str(), strconv.Itoa(position))}
	if node.Get("messages").Kind() != value.Array {
		r.Add(node.Pos(), `a list of cases is read as webmcp-evals' format, where each has "messages"; toolpact's own cases go under "cases:"`)
		return c
	}
	r.nearMisses(node, "name", "messages", "expectedCall")
	c.Messages = node.Get("messages").Items()
	if n := len(c.Messages); n > 0 && c.Messages[n-1].Get("role").Str() == "user" && c.Messages[n-1].Get("content").Kind() == value.String {
		c.Messages, c.Prompt = c.Messages[:n-1], c.Messages[n-1].Get("content").Str()
	}
	c.Expect = grade.Expect{Calls: grade.NewPlan(r.webmcpEvalsNodes(node.Get("expectedCall"))), Extra: grade.NoExtra}
	return c
}

// nearMisses refuses misspelt keys. Other unknown ones are their author's business.
func (r reader) nearMisses(node *value.Value, known ...string) {
	for _, m := range node.Members() {
		if intended := text.Closest(m.Key, known); intended != "" && !slices.Contains(known, m.Key) {
			r.Add(m.KeyPos, "unknown key %q; did you mean %q?", m.Key, intended)
		}
	}
}

func (r reader) webmcpEvalsNodes(list *value.Value) (nodes []*grade.Node) {
	if list.IsSet() && list.Kind() != value.Array {
		r.Add(list.Pos(), "expected a list of calls, not %s; put it in [ ]", list.Kind().Noun())
	}
	for _, item := range list.Items() {
		r.nearMisses(item, "functionName", "arguments", "result", "mockOutput", "optional", "ordered", "unordered")
		node := &grade.Node{Optional: item.Get("optional").IsTrue(), Unordered: item.Get("unordered") != nil}
		switch name := item.Get("functionName").Str(); {
		case node.Unordered || item.Get("ordered") != nil:
			node.Children = r.webmcpEvalsNodes(item.Get("unordered").Or(item.Get("ordered")))
		case name == "":
			r.Add(item.Pos(), `an expected call needs "functionName", "ordered" or "unordered"`)
		case item.Get("args") != nil:
			r.Add(item.KeyPos("args"), `unknown key "args"; did you mean "arguments"?`)
		default:
			node.Call = &grade.Call{Node: item, Tool: name, AsWebmcpEvals: true,
				Args: grade.NewMatcher(item.Get("arguments").Or(nil), r.Problems), Result: grade.NewMatcher(item.Get("result"), r.Problems)}
		}
		nodes = append(nodes, node)
	}
	return nodes
}
