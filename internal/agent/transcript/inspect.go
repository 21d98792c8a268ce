package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// inspectLog reads an eval's log, with a transcript for each sample and epoch.
func inspectLog(l *log, items []*value.Value) bool {
	if len(items) != 1 || items[0].At("eval", "model") == nil || items[0].Get("samples").Len() == 0 {
		return false
	}
	model := items[0].At("eval", "model").Str()
	for _, sample := range items[0].Get("samples").Items() {
		c := l.begin(sample)
		// Long texts are kept once, apart from the messages.
		c.read(value.MapScalars(sample.Get("messages"), func(v *value.Value) *value.Value {
			if key, isAttached := strings.CutPrefix(v.Str(), "attachment://"); isAttached {
				return sample.At("attachments", key).Or(v)
			}
			return v
		}))
		c.sample, c.caseID, c.model, c.isRecognised = label(sample.Get("id")), label(sample.At("metadata", "case")), model, true
		c.id = fmt.Sprintf("%s-%d", c.sample, cmp.Or(sample.Get("epoch").Int(), 1))
		c.usage.whole, c.milliseconds = UsageIn(sample.At("model_usage", model)), 1000*sample.Get("total_time").Float()
		if sample.Get("limit").IsSet() {
			c.end = runs.StepLimit
		} else if sample.Get("error").IsSet() {
			c.end = runs.EndpointError
		}
	}
	return true
}
