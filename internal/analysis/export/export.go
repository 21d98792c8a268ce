// Package export writes a contract for a page or a client to use.
package export

import (
	_ "embed"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

//go:embed module.js
var module string

// List returns the tools as plain JSON, without toolpact's own keys.
func List(c *contract.Contract) string {
	return value.Obj(value.Field("tools", c.Declarations())).Indented() + "\n"
}

// In a literal, this key would set the prototype.
var protoKey = text.Regexp(`(?m)^(\s*)"__proto__":`)

// Module returns a JavaScript module that registers the tools with the page's handlers.
func Module(c *contract.Contract) string {
	var tools []*value.Value
	for _, t := range c.Tools {
		if t.Form != "" {
			continue // the page's HTML declares it
		}
		tool := t.Declaration()
		if t.ExposedTo != nil {
			tool = tool.With("exposedTo", value.Strings(t.ExposedTo))
		}
		if t.AvailableWhen != nil {
			tool = tool.With("availableWhen", value.Strings(t.AvailableWhen))
		}
		if t.Routes != nil {
			tool = tool.With("routes", value.Strings(t.Routes))
		}
		tools = append(tools, tool)
	}
	// The escapes keep the module safe inside a script element.
	literal := strings.NewReplacer("<", `\u003c`, "\u2028", `\u2028`, "\u2029", `\u2029`).Replace(value.List(tools...).Indented())
	return strings.Replace(module, "TOOLS", protoKey().ReplaceAllString(literal, `$1["__proto__"]:`), 1)
}
