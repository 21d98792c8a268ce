package source

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
	"gopkg.in/yaml.v3"

	"toolpact/internal/data/value"
)

// pairing is an entry that is wanted, and the index of the old one that it comes of, or -1. An entry's comments go with it.
type pairing struct {
	value.Member
	old int
}

func pairEntries(s *span, old, want *value.Value) []pairing {
	if s.kind == yaml.SequenceNode {
		return pairItems(old.Items(), want.Items())
	}
	written := map[string]bool{}
	for _, e := range s.entries {
		written[e.key] = true
	}
	// A key that is merged in can be overridden. To take one out, the others must be written out.
	keepsMerge := !slices.ContainsFunc(old.Members(), func(m value.Member) bool { return !written[m.Key] && want.Get(m.Key) == nil })
	renames := renamesOf(old.Without(want.Keys()...), want.Without(old.Keys()...))
	var pairs []pairing
	for i, e := range s.entries {
		if renamed, isRenamed := renames[e.key]; isRenamed {
			pairs, written[renamed] = append(pairs, pairing{value.Field(renamed, want.Get(renamed)), i}), true
		} else if e.key == mergeKey && keepsMerge || want.Get(e.key) != nil {
			pairs = append(pairs, pairing{value.Field(e.key, want.Get(e.key)), i})
		}
	}
	members := want.Members()
	for i, m := range members {
		if written[m.Key] || keepsMerge && value.Equal(old.Get(m.Key), m.Value) {
			continue
		}
		after := len(pairs) - 1
		if j := slices.IndexFunc(pairs, func(p pairing) bool { return i > 0 && p.Key == members[i-1].Key }); j >= 0 {
			after = j
		}
		pairs = slices.Insert(pairs, after+1, pairing{m, -1})
	}
	return pairs
}

// likeness counts what two collections have in common. It is 0 for two that share less than half, and for scalars.
func likeness(a, b *value.Value) (shared int) {
	for _, m := range a.Members() {
		if value.Equal(m.Value, b.Get(m.Key)) {
			shared++
		}
	}
	for _, item := range a.Items() {
		if value.Contains(b.Items(), item) {
			shared++
		}
	}
	if 2*shared < min(a.Len(), b.Len()) {
		return 0
	}
	return shared
}

// renamesOf gives each new key the key that is gone whose value is most like its own.
func renamesOf(gone, added *value.Value) map[string]string {
	renames := map[string]string{}
	for _, is := range added.Members() {
		best, most := "", 0
		for _, was := range gone.Members() {
			if shared := likeness(was.Value, is.Value); shared > most && renames[was.Key] == "" {
				best, most = was.Key, shared
			}
		}
		if most > 0 {
			renames[best] = is.Key
		}
	}
	return renames
}

// pairItems keeps the items that are the same. Of those between, one takes the place of another if it is the only one there, or is like it.
func pairItems(old, want []*value.Value) (pairs []pairing) {
	digests := func(items []*value.Value) (all []string) {
		for _, item := range items {
			all = append(all, item.Digest())
		}
		return all
	}
	end := lcs.Diff{Start: len(old), End: len(old), ReplStart: len(want), ReplEnd: len(want)}
	for _, d := range append(lcs.DiffLines(digests(old), digests(want)), end) {
		for len(pairs) < d.ReplStart {
			pairs = append(pairs, pairing{value.Member{Value: want[len(pairs)]}, len(pairs) + d.Start - d.ReplStart})
		}
		next := d.Start
		for _, item := range want[d.ReplStart:d.ReplEnd] {
			isAlone := d.End-d.Start == 1 && d.ReplEnd-d.ReplStart == 1
			i := slices.IndexFunc(old[next:d.End], func(was *value.Value) bool { return isAlone || likeness(was, item) > 0 })
			if i >= 0 {
				i, next = next+i, next+i+1
			}
			pairs = append(pairs, pairing{value.Member{Value: item}, i})
		}
	}
	return pairs
}
