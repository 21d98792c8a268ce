package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolpact/internal/data/value"
	"toolpact/lint"
)

func TestAFileIsLintedForWhatItShows(t *testing.T) {
	long := strings.Repeat("- name: list_every_single_order_of_the_visitor\n", 3)
	for content, want := range map[string]string{
		"{result: {tools: [{name: a}]}}":                                        "for mcp,",
		"{name: a, annotations: {openWorldHint: false}}":                        "for mcp,",
		"{name: a, inputSchema: {title: aArguments}}":                           "for mcp,",
		"[{type: function, function: {name: a}}]":                               "for openai,",
		"[{type: namespace, tools: [{type: function, name: a, strict: true}]}]": "for openai-strict,",
		"[{type: function, name: a, parameters: {title: aArguments}}]":          "for openai,",
		"{functionDeclarations: [{name: a}]}":                                   "for gemini,",
		"{name: a, input_schema: {}}":                                           "for anthropic,",
		long:                                                                    "pass --target mcp",
		long + "  annotations: {openWorldHint: true, consequentialHint: true}":  "",
		"{toolpact: 1, tools: [{name: a, annotations: {openWorldHint: true}}]}": "",
	} {
		report, err := run(content, lint.Config{})
		chosen, _ := run(content, lint.Config{Targets: []lint.Target{lint.WebMCP}})
		if err != nil {
			t.Fatal(err)
		}
		if said := value.From(report.Notes).String(); !strings.Contains(said, want) || want == "" && report.Notes != nil || chosen.Notes != nil {
			t.Errorf("%s: got %s, want %q", content, said, want)
		}
	}
}

func TestProvidersRefuseOnlyWhatTheyDo(t *testing.T) {
	for _, c := range []struct {
		rule, content string
		fires         bool
	}{
		{"target-keyword", "{functionDeclarations: [{name: a, parameters: {properties: {k: {const: 1}}}}]}", true},
		{"target-name", "{functionDeclarations: [{name: a, parameters: {properties: {a-b: {}}}}]}", true},
		{"target-name", "{name: a, parametersJsonSchema: {properties: {a-b: {}}}}", false},
		{"target-quirk", "{name: a, parameters: {type: OBJECT, properties: {k: {type: STRING, nullable: true}}}}", false},
		{"target-strict", "[{type: function, name: a, strict: true, parameters: {uniqueItems: true}}]", true},
		{"target-strict", "[{type: function, name: a, strict: true}, {type: function, name: b, parameters: {type: object}}]", false},
		{"name-duplicate", "[{type: namespace, name: x, tools: [{type: function, name: a}]}, {type: function, name: a}]", false},
	} {
		if fires(t, c.rule, c.content) != c.fires {
			t.Errorf("%s on %s: want %t", c.rule, c.content, c.fires)
		}
	}
}

func undescribed(report *lint.Report) (levels []lint.Severity) {
	for _, f := range report.Findings {
		if f.Rule == "param-undescribed" {
			levels = append(levels, f.Severity)
		}
	}
	return levels
}

func TestAParameterThatSpeaksForItselfIsInfo(t *testing.T) {
	for content, want := range map[string]lint.Severity{
		param("since", "{type: string}"):                                                        lint.Warning,
		param("timeout", "{type: number}"):                                                      lint.Warning,
		param("since", "{type: string, format: date}"):                                          lint.Info,
		param("order_id", "{type: string}"):                                                     lint.Info,
		"{name: a, description: 'Args: since: a date', inputSchema: {properties: {since: {}}}}": lint.Info,
	} {
		if report, _ := run(content, lint.Config{}); !slices.Equal(undescribed(report), []lint.Severity{want}) {
			t.Errorf("%s: got %v", content, undescribed(report))
		}
	}
}

func TestAHabitIsOneWarningAndABaselineHoldsAllOfIt(t *testing.T) {
	tools := func(count int) (content string) {
		for i := range count {
			content += fmt.Sprintf("- {name: t%d, inputSchema: {properties: {since: {}}}}\n", i)
		}
		return content
	}
	report, _ := run(tools(4), lint.Config{})
	if got := undescribed(report); !slices.Equal(got, []lint.Severity{lint.Warning, lint.Info, lint.Info, lint.Info}) {
		t.Errorf("got %v", got)
	}
	if grown, _ := run(tools(5), lint.Config{Baseline: report.Baseline()}); !slices.Equal(undescribed(grown), []lint.Severity{lint.Warning}) {
		t.Errorf("with a baseline, got %v", undescribed(grown))
	}
	if asked, _ := run(tools(4), lint.Config{Rules: map[string]lint.Setting{"param-undescribed": {Level: lint.Warning}}}); slices.Contains(undescribed(asked), lint.Info) {
		t.Errorf("with a level set, got %v", undescribed(asked))
	}
}

func TestABaselineDoesNotCoverAFurtherParameter(t *testing.T) {
	before, _ := run(param("since", "{}"), lint.Config{})
	stored := before.Baseline()
	grown := param("since: {}, mode", "{}")
	after, _ := run(grown, lint.Config{Baseline: stored})
	if len(undescribed(after)) != 1 {
		t.Errorf("got %v", after.Findings)
	}
	whole, _ := run(grown, lint.Config{})
	if (lint.Config{Baseline: whole.Baseline()}).LoweredFrom(lint.Config{Baseline: stored}) == nil {
		t.Error("a baseline that covers it has not grown")
	}
	for i := range stored {
		stored[i].Params = 0 // as the first release wrote it
	}
	if after, _ = run(grown, lint.Config{Baseline: stored}); undescribed(after) != nil {
		t.Errorf("got %v", after.Findings)
	}
}
