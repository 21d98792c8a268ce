package weaken

import (
	"slices"

	"toolpact/grade"
	"toolpact/internal/analysis/diff"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// names tells when two calls of a case mean the same thing, though one names a
// tool and the other its effect, or the tool has been renamed.
type names struct {
	tools   *contract.Contract
	renamed map[string]string
	// toolsOf counts the tools of each effect.
	toolsOf map[string]int
}

func newNames(tools *contract.Contract, changes []diff.Change) names {
	n := names{tools, map[string]string{}, map[string]int{}}
	for i := range changes {
		if c := &changes[i]; c.NewTool != "" {
			n.renamed[c.Tool] = c.NewTool
		}
	}
	for _, t := range tools.Tools {
		n.toolsOf[t.Effect]++
	}
	return n
}

func (n names) isEffect(name string) bool {
	return n.toolsOf[name] > 0 || n.tools.Domain != nil && n.tools.Domain.Describe().Effect(name) != nil
}

// of returns what a call names today, or "" if that is nothing.
func (n names) of(c *grade.Call) string {
	if n.isEffect(c.Effect) {
		return "effect " + c.Effect
	}
	tool := n.tools.Tool(c.Tool)
	if tool == nil {
		tool = n.tools.Tool(n.renamed[c.Name()])
	}
	switch {
	case tool == nil:
		return ""
	case n.toolsOf[tool.Effect] == 1 && (tool.Bindings == nil || c.Args == nil):
		return "effect " + tool.Effect
	}
	return "tool " + tool.Name
}

func (n names) same(a, b *grade.Call) bool {
	return n.of(a) == n.of(b) && (n.of(a) != "" || a.Name() == b.Name())
}

// narrows reports whether every call that fits strict fits lax.
func (n names) narrows(strict, lax *grade.Call) bool {
	return n.same(strict, lax) && strict.Error == lax.Error && argsImply(strict, lax) && strict.Result.Implies(lax.Result) && strict.After.Implies(lax.After)
}

func argsImply(strict, lax *grade.Call) bool {
	return lax.Args == nil || lax.Args.Spec.Len() == 0 || strict.Args.Implies(lax.Args)
}

func (d *caseDiff) forbids() {
	for _, old := range d.old.Expect.Forbid {
		covers := func(c *grade.Call) bool {
			tool := d.tools.Tool(old.Tool)
			wholeEffect := tool != nil && c.Effect == tool.Effect && c.Args == nil
			return wholeEffect || d.same(old, c) && argsImply(old, c)
		}
		// A tool that is gone cannot be called.
		if d.of(old) != "" && !slices.ContainsFunc(d.now.Expect.Forbid, covers) {
			d.loosened("forbid", old.Node, d.now.Node.At("expect", "forbid"), "it no longer forbids all calls of %s", old)
		}
	}
}

func (d *caseDiff) calls() {
	was, is := d.old.Expect.Calls, d.now.Expect.Calls
	// Required calls choose first, so that an optional one cannot take the partner of one.
	olds := slices.Concat(indexes(was.Leaves, true), indexes(was.Leaves, false))
	partners := grade.Pair(len(olds), len(is.Leaves), func(i, j int) bool {
		old, now := was.Leaves[olds[i]], is.Leaves[j]
		return (now.Required || !old.Required) && d.narrows(now.Call, old.Call)
	})
	heirs := make([]int, len(was.Leaves))
	for i, leaf := range olds {
		heirs[leaf] = partners[i]
	}
	written := d.now.Node.At("expect", "calls").Or(d.now.Node.Get("expectedCall"))
	for leaf, old := range was.Leaves {
		if old.Required && heirs[leaf] < 0 {
			d.loosened("calls", old.Node, written, "it no longer expects all of %s", old.Call)
		} else if old.After != nil && heirs[leaf] < 0 && d.now.Expect.Extra == grade.AnyExtra {
			d.loosened("calls", old.Node, written, "%s no longer has to wait for the user", old.Name())
		}
	}
	for _, leaf := range indexes(is.Leaves, false) {
		if now := is.Leaves[leaf]; !slices.Contains(heirs, leaf) && !d.wasLetThrough(now.Call) {
			d.loosened("optional", nil, now.Node, "it now lets %s through", now.Call)
		}
	}
	if first, second, lost := lostOrder(was, is, heirs); lost {
		d.loosened("order", value.List(first.Node, second.Node), written, "%s no longer has to come before %s", first.Name(), second.Name())
	}
}

func indexes(leaves []grade.Leaf, required bool) (found []int) {
	for i, leaf := range leaves {
		if leaf.Required == required {
			found = append(found, i)
		}
	}
	return found
}

// wasLetThrough reports whether the old case allowed a call as an extra.
func (d *caseDiff) wasLetThrough(c *grade.Call) bool {
	writes := slices.ContainsFunc(d.tools.Tools, func(t *contract.Tool) bool {
		return (t.Name == c.Tool || t.Effect == c.Effect) && !d.tools.OnlyReads(t)
	})
	extra := d.old.Expect.Extra
	return extra == grade.AnyExtra || extra == grade.ExtraReads && (c.Error != "" || !writes)
}

// lostOrder returns two calls that had a stated order, and whose heirs lack it.
func lostOrder(was, is *grade.Plan, heirs []int) (first, second grade.Leaf, lost bool) {
	for a := range heirs {
		for b := a + 1; b < len(heirs); b++ {
			if heirs[a] < 0 || heirs[b] < 0 || !was.Sequences(a, b) {
				continue
			}
			if heirs[a] > heirs[b] || !is.Sequences(heirs[a], heirs[b]) {
				return was.Leaves[a], was.Leaves[b], true
			}
		}
	}
	return first, second, false
}
