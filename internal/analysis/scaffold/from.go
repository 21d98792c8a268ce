package scaffold

import (
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/schemas"
)

// FromTools returns a project for a file of tools that a user already has.
func FromTools(c *contract.Contract, withDraft bool) (Files, error) {
	const id = "site"
	var tools []*value.Value
	for _, t := range c.Tools {
		if t.Name == "" || c.Tool(t.Name) != t {
			return nil, c.File.Problem(t.Node.Pos(), "every tool needs a name of its own; toolpact lint lists what to mend")
		}
		tools = append(tools, t.Declaration().With("routes", t.Node.Get("routes")))
	}
	files := Files{}
	files.addContract(id, tools)
	if withDraft {
		files.addDraft(id, c)
	}
	files.addSettings([]*value.Value{value.Obj(value.Field("id", value.Str(id)), value.Field("contract", value.Str(contractPath(id))))})
	return files, nil
}

func contractPath(id string) string { return "contracts/" + id + "/v1.yaml" }

func document(members ...value.Member) string {
	return source.YAML(value.Obj(append([]value.Member{value.Field("toolpact", value.Int(source.FormatVersion))}, members...)...), "")
}

func (f Files) addContract(id string, tools []*value.Value) {
	f[contractPath(id)] = modeline("../../", "contract") + document(value.Field("tools", value.List(tools...)))
}

func (f Files) addSettings(suites []*value.Value) {
	f[config.FileName] = modeline("", "config") + document(value.Field("suites", value.List(suites...)))
	f.copy(schemas.FS, "*.json", schemaFolder)
}
