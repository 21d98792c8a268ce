// Package contract reads the tools that a page offers, from toolpact's own
// format or from the files that people already have.
package contract

import (
	"cmp"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Contract is the tools of one file or page.
type Contract struct {
	File *source.File
	// Own is set for a file marked with toolpact's version key.
	Own   bool
	Tools []*Tool
	// Whole is set where all of a site was visited, and not one page of it.
	Whole bool
	// Domain models what the tools do. It is nil until a loader sets it, and where there is none.
	Domain domain.Domain

	byName map[string]*Tool
}

// Dialect is whose format a tool is written in.
type Dialect int

// The dialects. WebMCP covers MCP, which has the same members.
const (
	WebMCP Dialect = iota
	Anthropic
	FunctionDeclaration // OpenAI and Gemini
)

// Maker is whose API a function declaration shows that it is for.
type Maker int

// The makers.
const (
	ByAnyone Maker = iota
	ByOpenAI
	ByGemini
)

// Tool is one tool as its author wrote it. Lint, not loading, judges the members that a browser reads.
type Tool struct {
	Node        *value.Value
	Name        string
	Description string
	Dialect     Dialect
	Maker       Maker
	// Namespace is OpenAI's group of the tool, within which its name is unique.
	Namespace string
	// SchemaKey is the member that holds the input schema, or "".
	SchemaKey string
	// Schema takes any object where the tool has no schema.
	Schema *schema.Schema
	// Output is nil where the tool has no output schema.
	Output *schema.Schema

	Effect        string
	Bindings      []Binding
	AvailableWhen []string
	// Silent tools change state and show nothing.
	Silent bool
	Routes []string
	// Form is ManualForm or AutoForm, or "" for a script's tool.
	Form string
	// ExposedTo holds the other origins that may call the tool, each in its plain spelling.
	ExposedTo []string

	formRules *schema.Schema
}

// The hints that WebMCP defines.
const (
	ReadOnlyHint      = "readOnlyHint"
	UntrustedHint     = "untrustedContentHint"
	ConsequentialHint = "consequentialHint"
)

// The values of a tool's "form": whether the form waits for a person to submit it.
const (
	ManualForm = "manual"
	AutoForm   = "autosubmit"
)

// The keys under which capture keeps what a browser would not.
const (
	DroppedKey = "x-dropped" // members that the browser ignores
	RefusedKey = "x-refused" // why the browser refused the tool
)

// IsLive reports whether the contract is what one page registers at one moment.
func (c *Contract) IsLive() bool { return source.IsAddress(c.File.Path) && !c.Whole }

// Tool returns the first tool of that name, which is the one that a browser keeps, or nil.
func (c *Contract) Tool(name string) *Tool { return c.byName[name] }

// Names returns the name of each tool.
func (c *Contract) Names() []string {
	names := make([]string, len(c.Tools))
	for i, tool := range c.Tools {
		names[i] = tool.Name
	}
	return names
}

// EffectOf returns the domain's effect for a tool, or nil.
func (c *Contract) EffectOf(t *Tool) *domain.Effect {
	if c.Domain == nil {
		return nil
	}
	return c.Domain.Describe().Effect(t.Effect)
}

// Offers reports whether an agent has the tool while the given conditions hold.
func (c *Contract) Offers(t *Tool, holds func(condition string) bool) bool {
	if effect := c.EffectOf(t); c.Tool(t.Name) != t || c.Domain != nil && (effect == nil || !effect.Allows(domain.Agent)) {
		return false
	}
	return t.AvailableWhen == nil || slices.ContainsFunc(t.AvailableWhen, holds)
}

// OnlyReads reports whether a tool changes nothing: by its effect, or else by its hint.
func (c *Contract) OnlyReads(t *Tool) bool {
	if effect := c.EffectOf(t); effect != nil {
		return effect.Class == domain.Read
	}
	return t.Hint(ReadOnlyHint)
}

// Annotations returns the tool's hints as written.
func (t *Tool) Annotations() *value.Value { return t.Node.Get("annotations") }

// Hint reports what a browser makes of a hint: JavaScript's truth, in which the string "false" is true.
func (t *Tool) Hint(name string) bool {
	switch hint := t.Annotations().Get(name); hint.Kind() {
	case value.String:
		return hint.Str() != ""
	case value.Number:
		return hint.Float() != 0
	default:
		return hint.IsSet() && !hint.IsFalse()
	}
}

// Params returns the declared top-level parameters, as an object of their schemas.
func (t *Tool) Params() *value.Value { return t.Schema.Properties(t.Schema.Root) }

// Rules returns the schema that a call is held to.
func (t *Tool) Rules() *schema.Schema { return cmp.Or(t.formRules, t.Schema) }

// TakesSecrets reports whether the tool's schema marks any argument as secret.
func (t *Tool) TakesSecrets() bool { return secret.Declared(t.Schema) }

// Declaration returns what an agent is shown of the tool, under WebMCP's member names.
func (t *Tool) Declaration() *value.Value {
	declaration := t.Node.Pick("name", "title", "description")
	if t.SchemaKey != "" && t.Node.Get(t.SchemaKey).IsSet() {
		declaration = declaration.With("inputSchema", t.Schema.Root)
	}
	return declaration.Merge(t.Node.Pick("outputSchema", "annotations"))
}

// Declarations returns every tool's Declaration.
func (c *Contract) Declarations() *value.Value {
	declarations := make([]*value.Value, len(c.Tools))
	for i, tool := range c.Tools {
		declarations[i] = tool.Declaration()
	}
	return value.List(declarations...)
}

// Tokens estimates what the tools' names, descriptions and input schemas cost a model to read, at four bytes a token.
func (c *Contract) Tokens() int {
	size := 0
	var written []byte
	for _, tool := range c.Tools {
		written = tool.Schema.Root.AppendJSON(written[:0])
		size += len(tool.Name) + len(tool.Description) + len(written)
	}
	return (size + 3) / 4
}

// Digest identifies what an agent is shown. The order of tools and their bindings do not count.
func (c *Contract) Digest() string {
	members := make([]value.Member, 0, len(c.Tools))
	for _, tool := range c.Tools {
		if c.Tool(tool.Name) == tool {
			members = append(members, value.Field(tool.Name, tool.Declaration()))
		}
	}
	return value.Obj(members...).Digest()
}
