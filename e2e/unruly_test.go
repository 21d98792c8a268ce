package e2e

import (
	"testing"
)

func TestAnUnrulyPageGetsAnAnswer(t *testing.T) {
	tool := func(name, body string) string {
		return `document.modelContext.registerTool({name: ` + name + `, description: "Lists the books of the shop.",
			annotations: {readOnlyHint: true}, execute: async () => {` + body + `}});`
	}
	for name, row := range map[string]struct {
		script  string
		status  int
		printed string
	}{
		"a flooded console": {tool(`"list"`, `for (let i = 0; i < 1e5; i++) console.error(i); return {n: 1}`), 0, "1 of 1 tool reached"},
		"too many tools":    {`for (let i = 0; i < 501; i++) ` + tool(`"list_" + i`, `return {i}`), 2, "501 tools are on offer at once"},
		"a huge result":     {tool(`"list"`, `return "x".repeat(17 << 20)`), 2, "the result of list is over the limit"},
		"endless links": {
			tool(`"list"`, `return {n: 1}`) + `for (const next of "abcdef") document.write(` + "`<a href='${location.pathname}${next}'>more</a>`)", 0, "1 of 1 tool reached",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, map[string]string{"index.html": "<script>" + row.script + "</script>"})
			p.run(row.status, "probe "+p.serve(), row.printed)
		})
	}
}
