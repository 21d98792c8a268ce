package finding

import (
	"fmt"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
)

// Cases returns the findings that have steps as a cases file, or nil.
func (r *Report) Cases() *value.Value {
	var all []*value.Value
	for i := range r.Findings {
		if f := &r.Findings[i]; len(f.Steps) > 0 {
			all = append(all, f.asCase(fmt.Sprintf("%s-%d", f.Rule, len(all)+1)))
		}
	}
	if all == nil {
		return nil
	}
	return value.Obj(value.Field("toolpact", value.Int(source.FormatVersion)), value.Field("cases", value.List(all...)))
}

func (f *Finding) asCase(id string) *value.Value {
	script := f.Script
	if script == nil {
		for _, step := range f.Steps {
			script = append(script, cases.Written(step))
		}
	}
	expect := f.Expect.Or(value.Obj(value.Field("maxCalls", value.Int(len(f.Steps)))))
	written := value.Obj(value.Field("id", value.Str(id)), value.Field("description", value.Str(f.Tool+": "+f.Message)))
	if f.Route != "" {
		written = written.With("url", value.Str(f.Route))
	}
	return written.Merge(f.Start).With("script", value.List(script...)).With("expect", expect)
}
