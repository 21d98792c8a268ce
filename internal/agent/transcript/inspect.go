package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// inspectLog reads an eval's log, with a transcript for each sample and epoch.
func inspectLog(l *log, items []*value.Value) bool {
	if len(items) != 1 || items[0].At("eval", "model") == nil {
		return false
	} else if items[0].Get("samples").Len() == 0 {
		l.problem = errors.New("this Inspect log holds no samples; run the eval without --no-log-samples")
	}
	model := items[0].At("eval", "model").Str()
	for _, sample := range items[0].Get("samples").Items() {
		c := l.begin(sample)
		// Long texts are kept once, apart from the messages.
		whole := value.MapScalars(sample.Pick("messages", "events"), func(v *value.Value) *value.Value {
			if key, isAttached := strings.CutPrefix(v.Str(), "attachment://"); isAttached {
				return sample.At("attachments", key).Or(v)
			}
			return v
		})
		c.read(value.List(withoutExamples(whole.Get("messages").Items())...))
		c.inspectEvents(whole.Get("events").Items())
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

// withoutExamples drops the part of a sample's input that comes before its prompt.
func withoutExamples(messages []*value.Value) []*value.Value {
	for i, message := range slices.Backward(messages) {
		if message.Get("source").Str() == "input" && message.Get("role").Str() == "user" {
			return messages[i:]
		}
	}
	return messages
}

// inspectEvents adds the calls that the messages lack, as a subagent's or those trimmed away. Each goes before the next that they have.
func (c *collector) inspectEvents(events []*value.Value) {
	known := map[string]*event{}
	for _, e := range c.events {
		known[e.id] = e
	}
	var next *event
	for _, e := range slices.Backward(events) {
		id := label(e.Get("id"))
		if e.Get("event").Str() != "tool" {
			continue
		} else if known[id] == nil {
			known[id] = c.ask(e, id, e.Get("function").Str(), e.Get("arguments"))
			c.answer(id, first(e, "error", "result"), e.Get("error").IsSet())
			if at := slices.Index(c.events, next); at >= 0 {
				c.events = slices.Insert(c.events[:len(c.events)-1], at, known[id])
			}
		}
		next = known[id]
	}
}
