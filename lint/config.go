package lint

import (
	"cmp"
	"maps"
	"slices"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Config is the linter's settings. The zero Config is the default.
type Config struct {
	Targets []Target
	FailOn  Severity
	Strict  bool
	Rules   map[string]Setting
	Ignore  []*Ignore
	// BaselinePath is where Baseline is kept.
	BaselinePath string
	Baseline     Baseline
}

// Setting overrides a rule's level, its limit or both.
type Setting struct {
	Level Severity
	Max   int
}

// With returns c overlaid with a "lint" object that has passed the config's schema.
func (c Config) With(node *value.Value, problems *source.Problems) Config {
	if targets := node.Get("targets"); targets != nil {
		c.Targets, _ = ParseTargets(targets.Texts()) // the schema lists the same
	}
	if preset := node.Get("preset"); preset != nil {
		c.Strict = preset.Str() == "strict"
	}
	if path := node.Get("baseline"); path != nil {
		c.BaselinePath = problems.File.Resolve(path.Str())
	}
	c.FailOn = cmp.Or(Severity(node.Get("failOn").Str()), c.FailOn)
	inherited := c.Rules
	c.Rules = map[string]Setting{}
	maps.Copy(c.Rules, inherited)
	levels := []string{string(Off), string(Info), string(Warning), string(Error)}
	for _, m := range node.Get("rules").Members() {
		setting := Setting{Severity(m.Value.Get("level").Or(m.Value).Str()), m.Value.Get("max").Int()}
		switch rule, err := Find(m.Key); {
		case err != nil:
			problems.Add(m.KeyPos, "%v", err)
		case m.Value.Kind() == value.String && !slices.Contains(levels, m.Value.Str()):
			problems.Add(m.Value.Pos(), "unknown level %s; %s", m.Value, text.Suggest(m.Value.Str(), levels))
		case setting.Max != 0 && rule.Max == 0:
			problems.Add(m.Value.KeyPos("max"), "the rule %s has no limit to set", rule.ID)
		}
		c.Rules[m.Key] = Setting{cmp.Or(setting.Level, c.Rules[m.Key].Level), cmp.Or(setting.Max, c.Rules[m.Key].Max)}
	}
	c.Ignore = slices.Clip(c.Ignore)
	for _, entry := range node.Get("ignore").Items() {
		if _, err := Find(entry.Get("rule").Str()); err != nil {
			problems.Add(entry.Get("rule").Pos(), "%v", err)
		}
		c.Ignore = append(c.Ignore, &Ignore{rule: entry.Get("rule").Str(), tool: entry.Get("tool").Str(), file: problems.File, pos: entry.Pos()})
	}
	return c
}

func (c Config) wants(targets []Target) bool {
	if c.Targets == nil {
		return slices.Contains(targets, WebMCP)
	}
	return slices.ContainsFunc(targets, func(t Target) bool { return slices.Contains(c.Targets, t) })
}

func (c Config) level(rule *Rule) Severity {
	switch {
	case rule.Targets != nil && !c.wants(rule.Targets):
		return Off
	case c.Rules[rule.ID].Level != "":
		return c.Rules[rule.ID].Level
	case c.Strict && rule.Severity == Info:
		return Warning
	}
	return rule.Severity
}

func (c Config) isConfigured(rule *Rule) bool { return c.Strict || c.Rules[rule.ID] != Setting{} }

func (c Config) limit(rule *Rule) int { return cmp.Or(c.Rules[rule.ID].Max, rule.Max) }

func (c Config) activeRules() (set ruleSet) {
	for _, rule := range Rules {
		active := &activeRule{rule, c.level(rule), c.limit(rule)}
		add := func(list *[]*activeRule, looks bool) {
			if looks && active.level != Off {
				*list = append(*list, active)
			}
		}
		add(&set.contract, rule.Contract != nil)
		add(&set.tool, rule.Tool != nil)
		add(&set.schema, rule.Schema != nil)
		add(&set.text, rule.Text != nil)
	}
	return set
}
