package lint

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"toolpact/internal/data/parallel"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Report is the findings on one or more contracts.
type Report struct {
	Passed bool `json:"passed"`
	Tools  int  `json:"tools"`
	Counts
	// Ignored and Baselined findings are not among Findings.
	Ignored   int       `json:"ignored"`
	Baselined int       `json:"baselined"`
	Findings  []Finding `json:"findings"`
	Notes     []Note    `json:"notes"`
}

// Counts is the number of findings of each severity.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Infos    int `json:"infos"`
}

// Subject is a contract to lint.
type Subject struct {
	*contract.Contract
	Config Config
	// ResultSizes holds the longest result of each tool on replay, in characters.
	ResultSizes map[string]int
	// IsProbed is set where the results are measured on a site instead.
	IsProbed bool
}

// Run lints each contract on its own.
func Run(subjects ...Subject) *Report {
	report := &Report{Passed: true}
	baselines := map[string]*standing{} // contracts that share a baseline use it up together
	for _, subject := range subjects {
		run := &contractRun{Subject: subject, purpose: purposeOf(subject.Contract), isTargetChosen: len(subject.Config.Targets) > 0}
		if !run.isTargetChosen {
			run.Config.Targets = run.purpose.targets
		}
		config := run.Config
		if baselines[config.BaselinePath] == nil {
			baselines[config.BaselinePath] = config.Baseline.standing()
		}
		run.rules = config.activeRules()
		findings := run.suppress(run.check(), baselines[config.BaselinePath], report)
		run.fold(findings)
		run.addNotes(report, findings)
		report.Tools += len(subject.Tools)
		report.Add(config, findings)
	}
	return report
}

// Add counts findings, and fails the report if config says that they do.
func (r *Report) Add(config Config, findings []Finding) {
	counts := map[Severity]*int{Error: &r.Errors, Warning: &r.Warnings, Info: &r.Infos}
	for i := range findings {
		f := &findings[i]
		*counts[f.Severity]++
		f.Fails = config.Fails(f.Severity)
		r.Passed = r.Passed && !f.Fails
	}
	if r.Findings == nil {
		r.Findings = findings
	} else {
		r.Findings = append(r.Findings, findings...)
	}
}

type activeRule struct {
	*Rule
	level Severity
	max   int
}

// ruleSet holds the rules that are on, by what they look at.
type ruleSet struct{ contract, tool, schema, text []*activeRule }

// contractRun is the linting of one contract.
type contractRun struct {
	Subject
	purpose        purpose
	isTargetChosen bool
	rules          ruleSet
	tools          []*Tool
	// verdicts caches the costly schema checks by the subschema's text, which large contracts repeat.
	verdicts   sync.Map
	vocabulary func() map[string]bool
	// likelyNames are the tools to suggest from: not so many that suggesting is the slow part.
	likelyNames func() []string
}

// toolsPerBatch keeps a small contract on one goroutine.
const toolsPerBatch = 64

func (r *contractRun) check() []Finding {
	r.vocabulary = sync.OnceValue(r.identifiers)
	r.likelyNames = sync.OnceValue(func() []string { return r.Names()[:min(len(r.Tools), 200)] })
	r.tools = make([]*Tool, len(r.Tools))
	for i, t := range r.Tools {
		r.tools[i] = &Tool{Tool: t}
	}
	found := parallel.Map(slices.Collect(slices.Chunk(r.tools, toolsPerBatch)), func(batch []*Tool) []Finding {
		p := &Pass{Contract: r.Contract, run: r}
		for _, t := range batch {
			p.checkTool(t)
		}
		return p.findings
	})
	found = append(found, parallel.Map(r.rules.contract, func(rule *activeRule) []Finding {
		p := &Pass{Contract: r.Contract, run: r}
		p.use(rule).Contract(p)
		return p.findings
	})...)

	findings := slices.Concat(found...)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Pos != b.Pos {
			return cmp.Compare(a.Pos, b.Pos)
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
	// YAML aliases show one place to several tools.
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return a.Pos == b.Pos && a.Rule == b.Rule && a.Message == b.Message })
	for i := range findings {
		findings[i].Location = r.File.Locate(findings[i].Pos)
	}
	return findings
}

func (p *Pass) use(rule *activeRule) *activeRule {
	p.rule, p.Max = rule, rule.max
	return rule
}

func (p *Pass) checkTool(t *Tool) {
	t.NameWords, t.Words = text.Words(t.Name), text.Words(t.Description)
	t.isShapeless = isShapeless(t.Schema.Root)
	p.checkSchema(t)
	p.checkTexts(t.Node)
	if t.Output != nil {
		output := *t.Tool
		output.Schema = t.Output
		p.checkSchema(&Tool{Tool: &output, isOutput: true})
	}
}

func (p *Pass) checkSchema(t *Tool) {
	isWritten := t.isOutput || t.SchemaKey != "" && t.Node.Get(t.SchemaKey).IsSet()
	if p.tool = t; t.Schema.Root.Kind() == value.Object && isWritten && !t.isShapeless {
		t.Schema.Walk(func(n *schema.Node) { t.Nodes = append(t.Nodes, n) })
	}
	for _, rule := range p.run.rules.tool {
		if rule.OnOutput || !t.isOutput {
			p.use(rule).Tool(p, t)
		}
	}
	for _, rule := range p.run.rules.schema {
		p.use(rule)
		for _, n := range t.Nodes {
			if !t.isEmptySelect(n) && (rule.OnOutput || !t.isOutput) {
				rule.Schema(p, t, n)
			}
		}
	}
	t.Nodes = nil // the rules across tools have no use for them
}

func (p *Pass) checkTexts(v *value.Value) {
	if v.Kind() == value.String {
		p.checkText(v.Str(), v.Pos())
	}
	for _, item := range v.Items() {
		p.checkTexts(item)
	}
	for _, m := range v.Members() {
		p.checkText(m.Key, m.KeyPos)
		p.checkTexts(m.Value)
	}
}

func (p *Pass) checkText(s string, pos value.Pos) {
	for _, rule := range p.run.rules.text {
		p.use(rule).Text(p, s, pos)
	}
}
