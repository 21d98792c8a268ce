// Package lint finds what is wrong with a contract.
//
// To add a rule, write one Rule value beside its kin and list it in Rules.
// Its documentation and its tests come from that value.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// Severity ranks findings. An error is certain; a warning is nearly always right; info is taste.
type Severity string

// The severities, and the two words that settings use for none.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
	Off     Severity = "off"
	Never   Severity = "never"
)

// AtLeast reports whether s is as grave as level.
func (s Severity) AtLeast(level Severity) bool {
	order := []Severity{Off, Info, Warning, Error, Never}
	return slices.Index(order, s) >= slices.Index(order, level)
}

// Rule is one check. It sets one or more of the four functions.
type Rule struct {
	ID       string
	Severity Severity
	// Summary says what the rule finds, and Reason why that matters.
	Summary, Reason string
	// Source is where a limit or behaviour is documented.
	Source string
	// Targets limits the rule to runs that have one of these. Empty is all.
	Targets []Target
	// Max is the default of a limit that users can set.
	Max int
	// Habit names what the rule's findings have in common. A file's many warnings of one habit are folded into one.
	Habit string
	// OnOutput rules look at the output schema too.
	OnOutput bool
	// OnForms replaces the advice of a finding about a form. It is noAdvice where the rule passes over forms.
	OnForms string
	// Bad is a contract, or one tool, on which the rule fires. Good is its mended twin.
	Bad, Good string

	Contract func(*Pass)
	Tool     func(*Pass, *Tool)
	Schema   func(*Pass, *Tool, *schema.Node)
	// Text sees every string of a tool, keys included.
	Text func(p *Pass, s string, pos value.Pos)
}

// Rules lists every rule, in the order of the documentation.
var Rules = []*Rule{
	nameIllegal, nameDuplicate, nameTooLong, nameGeneric, nameStyle, titleMissing,

	descriptionMissing, descriptionPlaceholder, descriptionVague, descriptionTooLong,
	paramDescriptionTooLong, paramUndescribed, enumInProse, limitInProse, descriptionContradicts, unknownToolMention, unknownParamMention,

	schemaNotObject, propertiesMissing, keywordOutside, schemaInvalid, schemaUnknownKeyword, schemaKeywordMisplaced, patternInvalid, patternForeign, refBroken,
	schemaContradiction, enumUnreachable, enumJoined, defaultInvalid, exampleInvalid, formatMisspelt,
	requiredUndeclared, requiredWithDefault, booleanAsString, arrayWithoutItems, paramUntyped, schemaOpen,

	memberMisspelt, registrationRefused, hintNotBoolean, hintUnknown, hintDropped,
	readOnlySuspect, readOnlyMissing, lookupMarkedDestructive, untrustedMissing, consequentialMissing, destructiveMissing,

	effectUnknown, effectPersonOnly, effectInputUnsupplied, effectInputOptional, effectParamUnused, effectFreeValue,
	effectNoVersionGuard, effectReadOnlyWrite, effectReadUnmarked, effectUntrustedUnmarked,
	effectTerminalUnmarked, effectTerminalAlwaysOffered, effectSilent,

	instructionOverride, instructionCovert, hiddenCharacters, secretParam, actorParam,

	toolsConfusable, tooManyTools, listIncomplete, resultTooLarge,

	targetName, targetRoot, targetStrict, targetKeyword, targetQuirk, targetRef, targetBudget,

	ignoreUnused,
}

// Find returns the rule of that id.
func Find(id string) (*Rule, error) {
	var ids []string
	for _, rule := range All() {
		if rule.ID == id {
			return rule, nil
		}
		ids = append(ids, rule.ID)
	}
	if closest := text.Closest(id, ids); closest != "" {
		return nil, fmt.Errorf("unknown rule %q; did you mean %q?", id, closest)
	}
	return nil, fmt.Errorf("unknown rule %q; toolpact explain lists them", id)
}

// Finding is one thing that a rule found.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Tool     string   `json:"tool"`
	source.Location
	// Fails is whether the finding is grave enough to fail the gate.
	Fails bool  `json:"fails"`
	Fix   *Edit `json:"fix,omitzero"`
	// Alike names the tools of the findings that were folded into this one. Those are listed too, as info.
	Alike []string `json:"alike,omitzero"`

	Source   *source.File `json:"-"`
	Pos      value.Pos    `json:"-"`
	node     *value.Value // the tool
	rule     *Rule
	isFolded bool
	params   int // how many it lists
}

// Loud reports whether the finding is listed by default. Other info is folded to a count.
func (f *Finding) Loud() bool { return f.Severity != Info || f.Fails }

// Edit replaces one key or scalar, where the result is certain.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Unquote drops the quotes too, to turn a string into a boolean or number.
	Unquote bool `json:"unquote,omitzero"`
}

// Tool is a tool, with what several rules need worked out once.
type Tool struct {
	*contract.Tool
	// NameWords and Words are the lower-case words of the name and the description.
	NameWords, Words []string
	// Nodes is the input schema and every subschema.
	Nodes []*schema.Node
	// isShapeless is set where the parameters are not where they belong, which is all that is said of them.
	isShapeless bool
	// isOutput is set where Schema and Nodes are those of the output schema.
	isOutput bool
}

func (t *Tool) at(key string) value.Pos {
	return t.Node.Get(key).Or(t.Node.Get("name")).Or(t.Node).Pos()
}

// hintPos is where a hint stands, or where it would be added.
func (t *Tool) hintPos(hint string) value.Pos {
	if t.Annotations().Get(hint) != nil {
		return t.Annotations().KeyPos(hint)
	}
	return t.at("name")
}

// Pass is what a rule works with.
type Pass struct {
	*contract.Contract
	// Max is the rule's limit.
	Max int

	run  *contractRun
	rule *activeRule
	tool *Tool
	// The rules for prose share the folding of the string at hand.
	lastText, lastFolded string
	findings             []Finding
}

// Report adds a finding about the tool at hand. The message says what is wrong, and then what to do.
func (p *Pass) Report(pos value.Pos, format string, args ...any) *Finding {
	return p.ReportOn(p.tool, pos, format, args...)
}

// ReportOn is Report for a rule that sees the whole contract. The tool may be nil.
func (p *Pass) ReportOn(t *Tool, pos value.Pos, format string, args ...any) *Finding {
	f := Finding{Rule: p.rule.ID, Severity: p.rule.level, Message: format, Source: p.File, Pos: pos, rule: p.rule.Rule}
	if args != nil {
		f.Message = fmt.Sprintf(format, args...)
	}
	if t != nil {
		f.Tool, f.node = t.Name, t.Node
		if t.isOutput {
			f.Message = "outputSchema: " + strings.Replace(f.Message, "the input schema", "the result", 1)
		}
		if pos == 0 {
			f.Pos = t.Node.Pos()
		}
		if t.Form != "" && !p.rule.adviseForm(&f) {
			return &Finding{}
		}
	}
	p.findings = append(p.findings, f)
	return &p.findings[len(p.findings)-1]
}

// soften makes a finding a matter of taste, unless the settings name its rule.
func (p *Pass) soften(f *Finding) {
	if !p.run.Config.isConfigured(p.rule.Rule) {
		f.Severity = Info
	}
}

// All returns every tool of the contract.
func (p *Pass) All() []*Tool { return p.run.tools }

// Wants reports whether any of the targets was chosen.
func (p *Pass) Wants(targets ...Target) bool { return p.run.Config.wants(targets) }
