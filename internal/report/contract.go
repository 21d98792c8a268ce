package report

import (
	"io"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Contract is the view of a contract document. As text it is YAML, with the comments of an earlier text.
func Contract(document *value.Value, earlier string) View {
	return View{
		json: func(w io.Writer) error {
			return writeJSON(w, value.Obj(value.Field("formatVersion", value.Int(formatVersion))).Merge(document))
		},
		describe: func(d *Doc) { d.out.code("yaml", strings.TrimSpace(source.YAML(document, earlier))) },
		text:     func() string { return source.YAML(document, earlier) },
	}
}
