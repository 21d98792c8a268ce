package search

import (
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Of a large collection, only the first and the last few records are looked at, until a revisit reads it whole.
const (
	firstRecords = 12
	lastRecords  = 4
	mostDrawn    = firstRecords + lastRecords
	// anyID is the stem under which the ids of every collection are kept.
	anyID = ""
)

// stem makes one word of "product_id", "productIds" and "products".
func stem(words []string) string {
	if isID(words) {
		words = words[:len(words)-1]
	}
	word := strings.Join(words, "")
	if singular, ok := strings.CutSuffix(word, "ies"); ok {
		return singular + "y"
	}
	return strings.TrimRight(word, "es")
}

func isID(words []string) bool {
	return len(words) > 0 && (words[len(words)-1] == "id" || words[len(words)-1] == "ids")
}

// fields holds the scalars and the ids of one state, by the stems of the names that they stand under.
type fields struct {
	byStem map[string][]*value.Value
	// stems is kept from state to state.
	stems map[string]string
	// short holds the stems that may have more values than were kept.
	short map[string]bool
	// isWhole asks for every value. Then some are kept twice.
	isWhole bool
}

func (f *fields) read(state *value.Value) {
	if f.stems == nil {
		f.stems, f.byStem, f.short = map[string]string{}, map[string][]*value.Value{}, map[string]bool{}
	}
	clear(f.byStem)
	clear(f.short)
	for _, m := range state.Members() {
		f.visit(m.Key, m.Value, true, false)
	}
}

// visit reads a value. inPart is set within a collection of which records are passed over.
func (f *fields) visit(key string, v *value.Value, atTop, inPart bool) {
	name, known := f.stems[key]
	if !known {
		name = stem(text.Words(key))
		f.stems[key] = name
	}
	isLarge := !f.isWhole && v.Kind() >= value.Array && v.Len() > mostDrawn
	if inPart = inPart || isLarge; inPart {
		f.short[name] = true
	}
	if v.Kind() < value.Array {
		f.add(name, v)
	}
	for i, item := range v.Items() {
		if !isLarge || i < firstRecords || i >= v.Len()-lastRecords {
			f.visit(key, item, false, inPart)
		}
	}
	id := v.Get("id")
	f.add(name, id)
	for i, m := range v.Members() {
		if isLarge && i >= firstRecords && i < v.Len()-lastRecords && m.Value.Kind() == value.Object {
			f.short[anyID] = f.short[anyID] || atTop
			continue
		}
		if id == nil {
			f.add(name, value.Str(m.Key))
		}
		if id == nil && atTop {
			f.add(anyID, value.Str(m.Key))
		}
		f.visit(m.Key, m.Value, false, inPart)
	}
}

func (f *fields) add(name string, v *value.Value) {
	switch known := f.byStem[name]; {
	case !v.IsSet() || !f.isWhole && value.Contains(known, v):
	case f.isWhole || len(known) < 2*mostDrawn:
		f.byStem[name] = append(known, v)
	default:
		f.short[name] = true
	}
}
