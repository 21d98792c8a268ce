package lint

import (
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// refines reports whether n only narrows a parameter that is declared elsewhere, as under "if" or "not".
func refines(n *schema.Node) bool {
	for holder := n.Parent; holder != nil && holder.Parent != nil; holder = holder.Parent {
		if holder.InPlace() && (!strings.HasSuffix(holder.Keyword, "Of") || holder.Parent.Get("properties").Get(n.Name) != nil) {
			return true
		}
	}
	return false
}

var paramUndescribed = &Rule{
	ID: "param-undescribed", Severity: Warning, Source: chromePractice, Habit: "param-undescribed",
	Summary: "Parameters have no description. One finding lists all of a tool's. It is info if their names, schemas or the tool's own text say enough.",
	Reason:  "The agent must guess their units, format or choices from the name.",
	OnForms: "add toolparamdescription, or a label",
	Bad:     withParam("since: {type: string}"), Good: withParam("since: {type: string, description: The earliest order date to include.}"),
	Tool: func(p *Pass, t *Tool) {
		described := func(node *value.Value) bool {
			return strings.TrimSpace(node.Get("description").Str()) != "" || node.Get("const") != nil || node.Get("enum").Len() == 1
		}
		var unclear []string
		finding := reportParams(p, t, func(n *schema.Node) bool {
			if described(n.Value) {
				return false
			}
			facets := t.Schema.Facets(n.Value, n.Get("items"))
			isBare := !refines(n) && !slices.ContainsFunc(facets, described)
			if isBare && leavesAGuess(n, facets) && !t.explains(n) {
				unclear = append(unclear, n.Param())
			}
			return isBare
		}, "no description for %s; say what to pass")
		if unclear != nil && t.Form == "" {
			finding.params = len(unclear)
			finding.Message = "no description for " + text.List(slices.Compact(unclear)) + "; give the unit, the format or the choices"
		} else if finding != nil && unclear == nil {
			p.soften(finding)
		}
	},
}

// The last words of names that leave a format, a unit or the choices open.
var (
	ofAFormat = setOf("date time datetime timestamp since until before after start end at range period interval duration timeframe " +
		"status state type kind mode sort order format level priority category action operation method style color colour unit " +
		"filter options config settings params fields region locale language lang timezone currency direction scope visibility role amount cron expires expiry")
	ofAUnit = setOf("time timestamp timeout delay duration interval start end since until amount price cost fee radius distance weight " +
		"ttl expires expiry speed threshold status type mode level priority")
)

// leavesAGuess reports whether a parameter's name and schema are not enough to give it a value.
func leavesAGuess(n *schema.Node, facets []*value.Value) bool {
	var types []string
	for _, facet := range facets {
		if facet.Pick("enum", "format", "pattern", "examples").Len() > 0 || facet.Get("properties").Len() > 0 || facet.Get("default").IsSet() {
			return false
		}
		types = append(types, facet.Get("type").Texts()...)
	}
	words := append([]string{""}, text.Words(n.Name)...)
	switch last := words[len(words)-1]; {
	case slices.Contains(types, "object"):
		return true
	case slices.Contains(types, "string") || types == nil:
		return ofAFormat.has(last)
	case slices.Contains(types, "number") || slices.Contains(types, "integer"):
		return ofAUnit.has(last)
	}
	return false
}

// explains reports whether the text of the tool, or of what holds a parameter, speaks of it by name.
func (t *Tool) explains(n *schema.Node) bool {
	name := n.Name
	for holder := n.Parent; holder != nil; holder = holder.Parent {
		if strings.Contains(holder.Get("description").Str(), name) {
			return true
		}
	}
	if mayNameTool(name) {
		return strings.Contains(t.Description, name)
	}
	return containsAny(t.Description, name+":", name+" :", name+" (", name+" -", name+"=", "`"+name+"`", "'"+name+"'", `"`+name+`"`, "*"+name+"*")
}
