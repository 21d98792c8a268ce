package domain

import (
	"strconv"
	"strings"

	"toolpact/internal/data/value"
)

// Differences shows each change between two states, with its old and new value. A list's records are followed by their ids.
func Differences(before, after *value.Value) []Block {
	blocks := differences(nil, nil, before, after)
	return append(blocks[:min(len(blocks), mostRecords)], leftOut(len(blocks))...)
}

func differences(blocks []Block, place []string, before, after *value.Value) []Block {
	if before == after {
		return blocks
	}
	name := Label
	if before.Kind() == value.Array && after.Kind() == value.Array {
		areRecords := hasIDs(before) && hasIDs(after)
		was, is := byName(before, areRecords), byName(after, areRecords)
		if areRecords && value.Equal(was, is) && !value.Equal(before, after) {
			was, is = value.Strings(was.Keys()), value.Strings(is.Keys()) // only their order differs
		}
		before, after, name = was, is, func(key string) string { return key }
	}
	if before.Kind() != value.Object || after.Kind() != value.Object {
		if value.Equal(before, after) {
			return blocks
		}
		change := Change(InWords(before), InWords(after))
		change.Text = strings.Join(place, " › ")
		return append(blocks, change)
	}
	for _, key := range before.Merge(after).Keys() {
		if was, is := before.Get(key), after.Get(key); was != is {
			blocks = differences(blocks, append(place, name(key)), was, is)
		}
	}
	return blocks
}

func hasIDs(list *value.Value) bool {
	seen := map[string]bool{}
	for _, item := range list.Items() {
		if id := item.Get("id"); !id.IsSet() || seen[id.Text()] {
			return false
		}
		seen[item.Get("id").Text()] = true
	}
	return true
}

func byName(list *value.Value, areRecords bool) *value.Value {
	members := make([]value.Member, list.Len())
	for i, item := range list.Items() {
		if members[i] = value.Field("item "+strconv.Itoa(i+1), item); areRecords {
			members[i].Key = item.Get("id").Text()
		}
	}
	return value.Obj(members...)
}
