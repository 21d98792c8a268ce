package contract

import (
	"slices"
	"strings"

	"toolpact/internal/data/schema"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// The keys of toolpact's own format. schemas/contract.json lists the same.
var (
	RootKeys = []string{"$schema", "toolpact", "formatVersion", "name", "version", "description", "domain", "tools"}
	ToolKeys = []string{
		"name", "title", "description", "inputSchema", "outputSchema", "annotations",
		"effect", "bind", "availableWhen", "ui", "routes", "form", "exposedTo",
	}
)

var schemaKeys = []struct {
	key     string
	dialect Dialect
}{
	{"inputSchema", WebMCP}, {"input_schema", Anthropic}, {"parameters", FunctionDeclaration},
	{"parametersJsonSchema", FunctionDeclaration}, {"parameters_json_schema", FunctionDeclaration},
}

var anyObject = value.MustParse(`{"type":"object","properties":{}}`)

// Read finds the tools in a file.
func Read(f *source.File) (*Contract, error) {
	if err := f.CheckVersion(); err != nil {
		return nil, err
	}
	r := reader{Contract: &Contract{File: f, Own: f.Root.Get("toolpact") != nil}, problems: f.Problems()}
	if r.Own {
		r.checkKeys(f.Root, RootKeys)
	}
	list := toolList(f.Root)
	r.byName = make(map[string]*Tool, list.Len())
	for _, node := range list.Items() {
		r.add(node)
	}
	if len(r.Tools) == 0 {
		r.problems.Add(list.Or(f.Root).Pos(), "no tool found; a contract is {tools: [...]}, a list of tools or one tool, each with a name and a description")
	}
	return r.Contract, r.problems.Err()
}

// ToolOf reads one declaration of a live site.
func ToolOf(declaration *value.Value) *Tool {
	f := &source.File{Root: declaration}
	r := reader{Contract: &Contract{File: f, byName: map[string]*Tool{}}, problems: f.Problems()}
	return r.addTool(declaration, WebMCP)
}

func toolList(root *value.Value) *value.Value {
	for _, list := range []*value.Value{root.Get("tools"), root.At("result", "tools"), root.Get("functions"), declarations(root)} {
		if list.Len() > 0 {
			return list
		}
	}
	if slices.ContainsFunc(root.AsList(), looksLikeTool) {
		return value.List(root.AsList()...)
	}
	return root.Get("tools")
}

func declarations(node *value.Value) *value.Value {
	return node.Get("functionDeclarations").Or(node.Get("function_declarations"))
}

// looksLikeTool tells a tool from, say, a package.json, which also has a name and a description.
func looksLikeTool(node *value.Value) bool {
	if key, _ := findSchema(node); node.Get("function").Len() > 0 || node.Get("type").Str() == "namespace" || declarations(node) != nil || key != "" || node.Get("annotations") != nil {
		return true
	}
	isManifest := node.Pick("version", "scripts", "dependencies", "icons", "tools").Len() > 0
	return node.Get("name") != nil && (node.Without(ToolKeys...).Len() == 0 || node.Get("description") != nil && !isManifest)
}

func findSchema(node *value.Value) (string, Dialect) {
	for _, candidate := range schemaKeys {
		if node.Get(candidate.key) != nil {
			return candidate.key, candidate.dialect
		}
	}
	return "", WebMCP
}

type reader struct {
	*Contract
	problems *source.Problems
}

func (r reader) checkKeys(node *value.Value, known []string) {
	for _, m := range node.Members() {
		if !slices.Contains(known, m.Key) && !strings.HasPrefix(m.Key, "x-") {
			r.problems.Add(m.KeyPos, "unknown key %q; %s", m.Key, text.Suggest(m.Key, known))
		}
	}
}

var geminiHosted = strings.Fields("googlesearch googlesearchretrieval googlemaps codeexecution urlcontext filesearch computeruse retrieval")

func (r reader) add(node *value.Value) {
	switch kind := node.Get("type").Str(); {
	case node.Kind() != value.Object:
		r.problems.Add(node.Pos(), "a tool must be an object with a name and a description, not %s", node.Kind().Noun())
	case r.Own:
		r.checkKeys(node, ToolKeys)
		r.addTool(node, WebMCP)
	case declarations(node) != nil:
		for _, declaration := range declarations(node).Items() {
			r.addTool(declaration, FunctionDeclaration).Maker = ByGemini
		}
	case node.Get("function").Kind() == value.Object:
		r.addTool(node.Get("function"), FunctionDeclaration).Maker = ByOpenAI
	case kind == "function":
		r.addTool(node, FunctionDeclaration).Maker = ByOpenAI
	case kind == "namespace" && node.Get("tools").Kind() == value.Array:
		first := len(r.Tools)
		for _, inner := range node.Get("tools").Items() {
			r.add(inner)
		}
		for _, t := range r.Tools[first:] {
			t.Namespace = node.Get("name").Str()
		}
	case kind != "" && node.Get("description") == nil && !looksLikeTool(node),
		node.Len() == 1 && slices.Contains(geminiHosted, text.Fold(node.Keys()[0])):
		// A provider's hosted tool, such as web search: nothing in it is the author's.
	default:
		r.addTool(node, WebMCP)
	}
}

func (r reader) addTool(node *value.Value, dialect Dialect) *Tool {
	t := &Tool{Node: node, Name: node.Get("name").Str(), Description: node.Get("description").Str()}
	t.SchemaKey, t.Dialect = findSchema(node)
	t.Dialect = max(t.Dialect, dialect)
	if node.Get("title") != nil || node.Get("annotations") != nil {
		t.Dialect = WebMCP // no provider's format has these, so another key for the schema is a slip
	}
	if declarations(r.File.Root) != nil || text.Fold(t.SchemaKey) == "parametersjsonschema" || node.At("parameters", "type").Str() == "OBJECT" {
		t.Maker = ByGemini
	} else if r.File.Root.Get("functions") != nil {
		t.Maker = ByOpenAI
	}
	t.Schema = schema.New(inputSchema(t))
	if output := node.Get("outputSchema"); output.Kind() == value.Object {
		t.Output = schema.New(output)
	}
	r.readBinding(t)
	r.readReach(t)
	r.Tools = append(r.Tools, t)
	if r.byName[t.Name] == nil {
		r.byName[t.Name] = t
	}
	return t
}

func inputSchema(t *Tool) *value.Value {
	root := t.Node.Get(t.SchemaKey)
	if t.SchemaKey == "" || !root.IsSet() {
		return anyObject
	}
	if root.Kind() == value.String { // as browsers before Chromium 155 report it
		if parsed, err := value.ParseJSON(root.Str()); err == nil {
			return placed(parsed, root.Pos())
		}
	}
	if t.SchemaKey == "parameters" && root.Get("type").Str() == "OBJECT" {
		return fromGemini(root)
	}
	return root
}

// placed returns v with all its parts at one position.
func placed(v *value.Value, pos value.Pos) *value.Value {
	var b value.Builder
	switch v.Kind() {
	case value.Object:
		members := slices.Clone(v.Members())
		for i, m := range members {
			members[i].Value, members[i].KeyPos = placed(m.Value, pos), pos
		}
		object, _ := b.Object(members, pos)
		return object
	case value.Array:
		items := slices.Clone(v.Items())
		for i, item := range items {
			items[i] = placed(item, pos)
		}
		return b.Array(items, pos)
	}
	return b.Scalar(v.Kind(), v.Text(), pos)
}

// fromGemini respells Gemini's own schema dialect, which has upper-case types and counts as strings.
func fromGemini(root *value.Value) *value.Value {
	var b value.Builder
	return schema.New(root).Rewrite(func(n *value.Value) *value.Value {
		for _, m := range n.Members() {
			respelt := m.Value
			if m.Key == "type" && m.Value.Kind() == value.String {
				respelt = b.Scalar(value.String, strings.ToLower(m.Value.Str()), m.Value.Pos())
				if n.Get("nullable").IsTrue() {
					respelt = b.Array([]*value.Value{respelt, value.Str("null")}, m.Value.Pos())
				}
			} else if strings.HasPrefix(m.Key, "min") || strings.HasPrefix(m.Key, "max") {
				if count, _ := value.ParseJSON(m.Value.Str()); count.IsInteger() {
					respelt = b.Scalar(value.Number, count.String(), m.Value.Pos())
				}
			}
			n = n.With(m.Key, respelt)
		}
		return n
	})
}
