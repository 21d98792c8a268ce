package domain

import (
	"slices"
	"strings"
	"unicode"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// What an outline shows of a large state.
const (
	mostRecords  = 50
	mostColumns  = 12
	longestCell  = 300
	deepestCards = 3
)

// Outline shows any state: its plain fields as facts, its records as tables, and the rest as cards.
func Outline(state *value.Value) []Block {
	if state == nil {
		return nil
	} else if state.Kind() != value.Object {
		state = value.Obj(value.Field("state", state))
	}
	return outline(state, 1)
}

func outline(object *value.Value, depth int) []Block {
	var facts [][]string
	var cards []Block
	members := object.Members()
	for _, m := range members[:min(len(members), mostRecords)] {
		switch {
		case isRecords(m.Value):
			cards = append(cards, Card(Label(m.Key), Records(m.Value)...))
		case m.Value.Len() > 0 && m.Value.Kind() == value.Object && depth < deepestCards:
			cards = append(cards, Card(Label(m.Key), outline(m.Value, depth+1)...))
		default:
			facts = append(facts, []string{Label(m.Key), briefly(m.Value)})
		}
	}
	if facts != nil {
		cards = slices.Insert(cards, 0, Facts(facts...))
	}
	return append(cards, leftOut(len(members))...)
}

func leftOut(count int) []Block {
	if count <= mostRecords {
		return nil
	}
	return []Block{Text(Faint, "And "+text.Number(count-mostRecords)+" more.")}
}

// isRecords reports whether v is a list of objects, or objects by their ids.
func isRecords(v *value.Value) bool {
	isOther := func(item *value.Value) bool { return item.Kind() != value.Object }
	return v.Len() > 0 && !slices.ContainsFunc(v.Items(), isOther) &&
		!slices.ContainsFunc(v.Members(), func(m value.Member) bool { return isOther(m.Value) })
}

// Records shows a list of objects, or objects by their ids, as a table with a column for each field.
func Records(collection *value.Value) []Block {
	var records []*value.Value
	for i := range min(collection.Len(), mostRecords) {
		record := collection.Index(i)
		if members := collection.Members(); members != nil {
			record = members[i].Value
			if !slices.ContainsFunc(record.Members(), func(m value.Member) bool { return m.Value.Text() == members[i].Key }) {
				record = value.Obj(value.Field("id", value.Str(members[i].Key))).Merge(record)
			}
		}
		records = append(records, record)
	}
	if records == nil {
		return nil
	}
	var columns, header []string
	for _, record := range records {
		for _, key := range record.Keys() {
			if len(columns) < mostColumns && !slices.Contains(columns, key) {
				columns, header = append(columns, key), append(header, Label(key))
			}
		}
	}
	rows := [][]string{header}
	for _, record := range records {
		row := make([]string, len(columns))
		for i, key := range columns {
			row[i] = briefly(record.Get(key))
		}
		rows = append(rows, row)
	}
	return append([]Block{Table(rows)}, leftOut(collection.Len())...)
}

// briefly counts what is too long to spell in a cell.
func briefly(v *value.Value) string {
	const longestNested = 80
	words := InWords(v)
	if v.Kind() == value.Array && len(words) > longestNested {
		return text.Count(v.Len(), "item")
	} else if v.Kind() == value.Object && len(words) > longestNested {
		return text.Count(v.Len(), "field")
	}
	return text.Clip(words, longestCell)
}

// Label turns a name such as cureDays or lock_outcome into words. An id such as T-104 stays as it is.
func Label(name string) string {
	words := text.Words(name)
	if len(words) == 0 || strings.ContainsAny(name, " .@0123456789") {
		return name
	}
	label := []rune(strings.Join(words, " "))
	label[0] = unicode.ToUpper(label[0])
	return string(label)
}

// InWords spells a value with no brackets or quotes.
func InWords(v *value.Value) string {
	var parts []string
	switch {
	case v == nil:
		return ""
	case v.IsTrue():
		return "yes"
	case v.IsFalse():
		return "no"
	case v.Kind() == value.String || v.Kind() == value.Number:
		return v.Text()
	case v.Len() == 0:
		return "none"
	}
	for _, item := range v.Items() {
		parts = append(parts, bracketed(item))
	}
	for _, m := range v.Members() {
		parts = append(parts, m.Key+": "+bracketed(m.Value))
	}
	return strings.Join(parts, ", ")
}

func bracketed(v *value.Value) string {
	if v.Len() > 1 {
		return "(" + InWords(v) + ")"
	}
	return InWords(v)
}
