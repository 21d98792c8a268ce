package source

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"toolpact/internal/data/value"
)

// YAML returns v as a YAML document. If it replaces an earlier one, that text's
// comments stay with their keys, and with the list items of the same name.
func YAML(v *value.Value, earlier string) string {
	document := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{yamlNode(v)}}
	if old := new(yaml.Node); yaml.Unmarshal([]byte(earlier), old) == nil && len(old.Content) == 1 {
		copyComments(document, old)
	}
	return encoded(document)
}

// CompactYAML returns v as a YAML document in which each part that is short enough stands on one line.
func CompactYAML(v *value.Value) string {
	n := yamlNode(v)
	for i, m := range v.Members() {
		layOut(n.Content[2*i+1], m.Value, 0)
	}
	return encoded(n)
}

// BlockYAML returns v with each of its own entries on a line, and what is in them as compact as fits.
func BlockYAML(v *value.Value) string {
	n := yamlNode(v)
	if layOut(n, v, 0); v.Len() > 0 {
		n.Style = 0
	}
	return encoded(n)
}

// layOut keeps the document's own lists and tables one entry a line.
func layOut(n *yaml.Node, v *value.Value, depth int) {
	const width = 140
	if v.Kind() < value.Array {
		return
	}
	isNames := v.Kind() == value.Array && !slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return item.Len() > 0 || len(item.Str()) > 40 })
	if n.Style = 0; depth > 0 && len(v.String())+2*depth <= width || isNames || v.Len() == 0 {
		n.Style = yaml.FlowStyle
		return
	}
	for i, item := range v.Items() {
		layOut(n.Content[i], item, depth+1)
	}
	for i, m := range v.Members() {
		layOut(n.Content[2*i+1], m.Value, depth+1)
	}
}

func encoded(document *yaml.Node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// Neither can fail: the nodes are well formed, and the writer is memory.
	_ = encoder.Encode(document)
	_ = encoder.Close()
	return out.String()
}

func yamlNode(v *value.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v.Kind() {
	case value.Object:
		n.Kind = yaml.MappingNode
		for _, m := range v.Members() {
			n.Content = append(n.Content, yamlNode(value.Str(m.Key)), yamlNode(m.Value))
		}
	case value.Array:
		n.Kind, n.Style = yaml.SequenceNode, yaml.FlowStyle
		for _, item := range v.Items() {
			n.Content = append(n.Content, yamlNode(item))
			if item.Len() > 0 || strings.ContainsAny(item.Str(), " \n?") {
				n.Style = 0
			}
		}
	case value.String:
		n.Tag, n.Value = "!!str", v.Str()
		// The library's other styles do not read back the same for these.
		if n.Value == "<<" || strings.ContainsAny(n.Value, "\n\u0085\u2028\u2029") {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		n.Value = v.String()
	}
	return n
}

func copyComments(to, from *yaml.Node) {
	to.HeadComment, to.FootComment = from.HeadComment, from.FootComment
	if to.Kind == yaml.ScalarNode || to.Kind == from.Kind && from.Style == yaml.FlowStyle {
		to.LineComment, to.Style = from.LineComment, to.Style|from.Style&yaml.FlowStyle
	}
	if to.Kind != from.Kind {
		return
	}
	stride := 1
	if to.Kind == yaml.MappingNode {
		stride = 2
	}
	earlier := map[string]int{}
	for i := 0; i < len(from.Content); i += stride {
		earlier[identity(from.Content[i])] = i
	}
	for i := 0; i < len(to.Content); i += stride {
		j, found := earlier[identity(to.Content[i])]
		for k := 0; found && k < stride; k++ {
			copyComments(to.Content[i+k], from.Content[j+k])
		}
	}
}

// identity is a scalar's text, or an object's "name".
func identity(n *yaml.Node) string {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == "name" {
			return n.Content[i+1].Value
		}
	}
	return n.Value
}
