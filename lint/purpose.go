package lint

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// purpose is where a contract shows that its tools are to run. It has no targets where it does not show that.
type purpose struct {
	targets []Target
	sign    string
	// isBare is set where no tool has even the one hint that a browser and MCP share. Most such lists are a server's.
	isBare bool
}

func purposeOf(c *contract.Contract) purpose {
	anyTool := func(has func(*contract.Tool) bool) bool { return slices.ContainsFunc(c.Tools, has) }
	isFrom := func(maker contract.Maker) bool {
		return anyTool(func(t *contract.Tool) bool { return t.Maker == maker }) && !anyTool(func(t *contract.Tool) bool { return t.SchemaKey == "inputSchema" })
	}
	switch root := c.File.Root; {
	case source.IsServer(c.File.Path):
		return purposeFor(MCP, "the address of an MCP server")
	case c.Own || c.Domain != nil || source.IsAddress(c.File.Path) || anyTool(isOfAPage):
		return purpose{targets: []Target{WebMCP}}
	case root.At("result", "tools") != nil || root.Get("nextCursor") != nil:
		return purposeFor(MCP, "a reply to tools/list")
	case anyTool(func(t *contract.Tool) bool { return isStrict(t) && t.Dialect == contract.FunctionDeclaration }):
		return purposeFor(OpenAIStrict, "OpenAI's strict declarations")
	case isFrom(contract.ByOpenAI):
		return purposeFor(OpenAI, "OpenAI's declarations")
	case isFrom(contract.ByGemini):
		return purposeFor(Gemini, "Gemini's declarations")
	case !anyTool(func(t *contract.Tool) bool { return t.Dialect != contract.Anthropic }):
		return purposeFor(Anthropic, "Anthropic's declarations")
	case anyTool(isOfAServer):
		return purposeFor(MCP, "MCP's own members or hints")
	}
	return purpose{isBare: !anyTool(func(t *contract.Tool) bool { return t.Annotations().Len() > 0 })}
}

func purposeFor(target Target, sign string) purpose {
	return purpose{targets: []Target{target}, sign: sign}
}

// For returns c with the targets that a contract shows, unless it has its own.
func (c Config) For(tools *contract.Contract) Config {
	if len(c.Targets) == 0 {
		c.Targets = purposeOf(tools).targets
	}
	return c
}

func isStrict(t *contract.Tool) bool { return t.Node.Get("strict").IsTrue() }

func isOfAPage(t *contract.Tool) bool {
	hints := t.Annotations()
	return t.Form != "" || t.Routes != nil || t.ExposedTo != nil || hints.Get(contract.UntrustedHint) != nil || hints.Get(contract.ConsequentialHint) != nil
}

func isOfAServer(t *contract.Tool) bool {
	// MCP's Python SDK titles a schema after its function, and writes null for no annotations.
	isFromPython := strings.HasSuffix(t.Schema.Root.Get("title").Str(), "Arguments") || t.Annotations() != nil && t.Annotations().Kind() == value.Null
	return isFromPython || t.Node.Get("_meta") != nil || t.Node.At("execution", "taskSupport") != nil ||
		slices.ContainsFunc(mcpHints[1:], func(hint string) bool { return t.Annotations().Get(hint) != nil })
}

// mayBeAServers reports whether the contract is linted for a browser only because nothing says otherwise.
func (r *contractRun) mayBeAServers() bool { return r.purpose.targets == nil && !r.isTargetChosen }

// hasPage reports whether the tools are likely to run in a browser, with a person at the page.
func (p *Pass) hasPage() bool {
	return p.Wants(inBrowsers...) && (!p.run.mayBeAServers() || !p.run.purpose.isBare)
}

// Note says how some files were linted, where that is not plain from the command.
type Note struct {
	Message string   `json:"message"`
	Files   []string `json:"files"`
}

func (r *Report) note(file, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(r.Notes, func(n Note) bool { return n.Message == message })
	if i < 0 {
		i, r.Notes = len(r.Notes), append(r.Notes, Note{Message: message})
	}
	r.Notes[i].Files = append(r.Notes[i].Files, file)
}

// manyForBrowsers is how many findings that only a browser cares for suggest that the tools are not a page's.
const manyForBrowsers = 3

func (r *contractRun) addNotes(report *Report, findings []Finding) {
	forBrowsers := 0
	for i := range findings {
		if f := &findings[i]; slices.Equal(f.rule.Targets, inBrowsers) {
			forBrowsers++
		}
	}
	switch {
	case r.isTargetChosen:
	case r.purpose.sign != "":
		report.note(r.File.Path, "Linted for %s, going by %s; --target chooses another", text.List(r.Config.targetNames()), r.purpose.sign)
	case r.mayBeAServers() && forBrowsers >= manyForBrowsers:
		report.note(r.File.Path, "Linted for a browser, though nothing shows that the tools are a page's; pass --target mcp or --target webmcp")
	}
	if len(r.ResultSizes) == 0 && !r.IsProbed && r.Config.level(resultTooLarge) != Off {
		report.note(r.File.Path, "%s did not run, since it needs results: from --cases with a domain, or from probe", resultTooLarge.ID)
	}
}

var listIncomplete = &Rule{
	ID: "list-incomplete", Severity: Warning, Source: "MCP specification, on pagination",
	Summary: "A `tools/list` reply has a `nextCursor`, so it is only one page of the tools.",
	Reason:  "The others are not checked, and `diff` would take them for removed.",
	Bad:     "tools: [{name: list_orders}]\nnextCursor: '2'", Good: "tools: [{name: list_orders}]",
	Contract: func(p *Pass) {
		if cursor := nextCursor(p.Contract); cursor != nil {
			p.ReportOn(nil, cursor.Pos(), "this is only one page of the tools; join the pages, or lint the server's mcp: address")
		}
	},
}

func nextCursor(c *contract.Contract) *value.Value {
	return c.File.Root.At("result", "nextCursor").Or(c.File.Root.Get("nextCursor")).Or(nil)
}
