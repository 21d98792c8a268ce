package transcript

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"toolpact/internal/data/value"
)

// span is one of OpenTelemetry's, however it was saved.
type span struct {
	node, attributes  *value.Value
	trace, id, parent string
	// start and end are in nanoseconds.
	start, end int64
}

// spansIn finds the spans of OTLP's JSON, or of an SDK's console exporter, in the order that they started.
func spansIn(items []*value.Value) (all []*span) {
	for _, item := range items {
		for _, resource := range item.Get("resourceSpans").Or(item.Get("resource_spans")).Or(item.Get("batches")).Items() {
			for _, scope := range resource.Get("scopeSpans").Or(resource.Get("scope_spans")).Items() {
				for _, node := range scope.Get("spans").Items() {
					all = append(all, spanOf(node))
				}
			}
		}
		if item.Get("attributes") != nil && spanOf(item).trace != "" {
			all = append(all, spanOf(item))
		}
	}
	slices.SortStableFunc(all, func(a, b *span) int { return cmp.Compare(a.start, b.start) })
	return all
}

func first(node *value.Value, keys ...string) *value.Value {
	for _, key := range keys {
		if found := node.Get(key); found.IsSet() {
			return found
		}
	}
	return nil
}

func spanOf(node *value.Value) *span {
	ids := node.Merge(first(node, "context", "spanContext", "_spanContext"))
	s := &span{
		node: node, attributes: node.Get("attributes"),
		trace: label(first(ids, "traceId", "trace_id")), id: label(first(ids, "spanId", "span_id", "id")),
		parent: label(first(node, "parentSpanId", "parent_span_id", "parent_id", "parentId").Or(node.At("parentSpanContext", "spanId"))),
		start:  nanoseconds(first(node, "startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")),
		end:    nanoseconds(first(node, "endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime")),
	}
	if s.attributes.Kind() == value.Array {
		s.attributes = fromKeyValues(s.attributes)
	}
	return s
}

// nanoseconds reads a count of them, a date, or JavaScript's pair of seconds and nanoseconds.
func nanoseconds(written *value.Value) int64 {
	if at, err := time.Parse(time.RFC3339Nano, written.Str()); err == nil {
		return at.UnixNano()
	} else if count, ok := new(big.Int).SetString(written.Text(), 10); ok {
		return count.Int64()
	}
	return int64(written.Index(0).Int())*int64(time.Second) + int64(written.Index(1).Int())
}

func fromKeyValues(list *value.Value) *value.Value {
	object := value.EmptyObject
	for _, pair := range list.Items() {
		object = object.With(pair.Get("key").Str(), fromAnyValue(pair.Get("value")))
	}
	return object
}

func fromAnyValue(v *value.Value) *value.Value {
	if object := first(v, "kvlistValue", "kvlist_value"); object != nil {
		return fromKeyValues(object.Get("values"))
	} else if array := first(v, "arrayValue", "array_value"); array != nil {
		items := slices.Clone(array.Get("values").Items())
		for i := range items {
			items[i] = fromAnyValue(items[i])
		}
		return value.List(items...)
	} else if whole := first(v, "intValue", "int_value"); whole != nil { // OTLP writes these as text
		return Arguments(whole)
	} else if v.Len() == 0 || v.Kind() != value.Object {
		return value.Nil
	}
	return v.Members()[0].Value
}

func (s *span) get(names ...string) *value.Value { return first(s.attributes, names...) }

func (s *span) hasFailed() bool {
	code := first(s.node.Get("status"), "code", "status_code").Text()
	return code == "2" || code == "ERROR" || code == "STATUS_CODE_ERROR" || s.get("error.type") != nil
}
