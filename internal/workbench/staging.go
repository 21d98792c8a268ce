package workbench

import (
	"cmp"
	"slices"
	"strconv"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// stage takes an agent's edit, in place of any that it has staged of the same tool or case.
func (w *Workbench) stage(p part, args *value.Value) (*value.Value, *domain.Refusal) {
	d := w.design
	e := &stagedEdit{edit: edit{part: p, is: args.Get(string(p))}, reason: args.Get("reason").Str()}
	e.name = cmp.Or(args.Get("replaces").Str(), e.newName())
	if _, e.was = d.open.find(p, e.name); e.was == nil && args.Get("replaces") != nil {
		return nil, domain.Refuse(domain.NotFound, "Leave out replaces to add one.", "there is no %s %q", p, e.name)
	} else if e.was == nil {
		e.name = ""
	}
	// Loading it would tell the agent of a file that it was not given.
	if state := e.is.Get("state"); state.Kind() == value.String && !value.Equal(state, e.was.Get("state")) {
		return nil, domain.Invalid("a staged case cannot name a file; give its state as an object")
	} else if value.Equal(e.was, e.is) {
		return nil, domain.Invalid("the %s %s is so already", p, e.name)
	}
	effect := d.effectOf(e.edit)
	if effect.err != nil {
		return nil, domain.Invalid("%v", effect.err)
	}
	isSame := func(other *stagedEdit) bool {
		return other.part == p && cmp.Or(other.name, other.newName()) == cmp.Or(e.name, e.newName())
	}
	if i := slices.IndexFunc(w.edits.staged, isSame); i >= 0 {
		w.edits.settle(w.edits.staged[i], "replaced", "")
	} else if len(w.edits.staged) >= mostStaged {
		return nil, domain.Refuse("TOO_MANY_EDITS", "Withdraw one, or wait for the person.", "%d edits are staged already", mostStaged)
	}
	w.edits.issued++
	e.id = "edit-" + strconv.Itoa(w.edits.issued)
	w.edits.staged, d.effects[e] = append(w.edits.staged, e), effect
	return fields("editId", e.id).Merge(effect.told()).Merge(fields("next", "Nothing has been written. The person accepts or rejects this.")), nil
}

func (w *Workbench) withdraw(id string) (*value.Value, *domain.Refusal) {
	e, err := w.edits.stagedAs(id)
	if err != nil {
		return nil, domain.Refuse(domain.NotFound, "Call list_edits for the ids.", "%v", err)
	}
	w.edits.settle(e, "withdrawn", "")
	return fields("editId", id).Merge(fields("status", "withdrawn")), nil
}

func (all *edits) list() *value.Value {
	listed := slices.Clone(all.decided)
	for _, e := range all.staged {
		listed = append(listed, decision{e.id, "staged", e.title()})
	}
	return value.From(listed)
}
