package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// writeInputs grows the shipped contracts and recorded runs to the sizes that are timed.
func writeInputs() error {
	tools, err := shippedTools()
	if err != nil {
		return err
	}
	recorded, err := os.ReadFile(repo + "evals/ticket/runs/v2.jsonl")
	if err != nil {
		return err
	}
	runs, err := value.ParseAll(string(recorded))
	write := func(name string, size int, content string) {
		err = errors.Join(err, os.WriteFile(strings.Replace(name, "N", fmt.Sprint(size), 1), []byte(content), 0o666))
	}
	for _, size := range []int{7, 1000, 10_000} {
		grown := manyTools(tools, size)
		write("tools-N.json", size, contractOf(grown).Indented())
		write("tools-N.yaml", size, source.YAML(contractOf(grown), ""))
		write("changed-N.json", size, contractOf(changed(grown)).Indented())
	}
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		write("calls-N.jsonl", size, manyRuns(runs, size))
	}
	for _, size := range []int{100, 1000} {
		write("mcp-N.jsonl", size, mcpSession(size))
	}
	write("evals.json", 0, evalsOf(runs).Indented())
	return err
}

func shippedTools() (tools []*value.Value, err error) {
	paths, _ := filepath.Glob(repo + "contracts/*/v?.yaml")
	for _, path := range paths {
		f, err := source.Load(source.Disk{}, path)
		if err != nil {
			return nil, err
		}
		for _, tool := range f.Root.Get("tools").Items() {
			tools = append(tools, tool.Pick("name", "title", "description", "inputSchema", "annotations"))
		}
	}
	return tools, nil
}

func contractOf(tools []*value.Value) *value.Value {
	return value.EmptyObject.With("tools", value.List(tools...))
}

// manyTools gives each copy of a tool a site of its own, so that no two are the same.
func manyTools(models []*value.Value, size int) (tools []*value.Value) {
	random := rand.New(rand.NewPCG(1, 1))
	madeUp := func() (word string) {
		for range 4 {
			word += string([]byte{"bdfgklmnprstvz"[random.IntN(14)], "aeiou"[random.IntN(5)]})
		}
		return word
	}
	for i := range size {
		tool, site := models[i%len(models)], madeUp()
		scope := fmt.Sprintf(" It works on %s, in the %s and %s regions.", site, madeUp(), madeUp())
		tools = append(tools, tool.With("name", value.Str(tool.Get("name").Str()+"_"+site)).
			With("description", value.Str(tool.Get("description").Str()+scope)))
	}
	return tools
}

// changed rewords, narrows or renames one tool in twenty.
func changed(tools []*value.Value) (after []*value.Value) {
	for i, tool := range tools {
		switch i % 60 {
		case 0:
			tool = tool.With("description", value.Str("Deprecated. "+tool.Get("description").Str()))
		case 20:
			tool = tool.Set(value.Path{"inputSchema", "maxProperties"}, value.Int(1))
		case 40:
			tool = tool.With("name", value.Str("new_"+tool.Get("name").Str()))
		}
		after = append(after, tool)
	}
	return after
}

// manyRuns repeats the calls of the recorded runs. Every third run stops one call short.
func manyRuns(models []*value.Value, size int) string {
	var lines []byte
	for i := range size {
		model := models[i/3%len(models)]
		var calls []*value.Value
		for _, step := range model.Get("steps").Items() {
			calls = append(calls, step.Pick("tool", "args"))
		}
		if i%3 == 0 {
			calls = calls[:len(calls)-1]
		}
		run := model.Pick("case", "source").With("id", value.Str(fmt.Sprint("run-", i))).With("steps", value.List(calls...))
		lines = append(run.AppendJSON(lines), '\n')
	}
	return string(lines)
}

// evalsOf expects of each case the calls of its last run, in the format of webmcp-evals.
func evalsOf(runs []*value.Value) *value.Value {
	byCase := value.EmptyObject
	for _, run := range runs {
		var calls []*value.Value
		for _, step := range run.Get("steps").Items() {
			calls = append(calls, value.Obj(value.Field("functionName", step.Get("tool")), value.Field("arguments", step.Get("args").Pick("ticket_id"))))
		}
		byCase = byCase.With(run.Get("case").Str(), value.MustParse(`{"messages":[{"role":"user","type":"message","content":"Work the ticket."}]}`).
			With("name", run.Get("case")).With("expectedCall", value.List(calls...)))
	}
	var evals []*value.Value
	for _, m := range byCase.Members() {
		evals = append(evals, m.Value)
	}
	return value.List(evals...)
}

func mcpSession(calls int) string {
	var session strings.Builder
	session.WriteString(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`)
	for id := 1; id <= calls; id++ {
		fmt.Fprintf(&session, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"get_support_ticket","arguments":{"ticket_id":"T-104"}}}`+"\n", id)
	}
	return session.String()
}
