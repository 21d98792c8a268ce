package workbench

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	g "maragu.dev/gomponents"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
)

// edits are those that wait for the person, and those that they can undo.
type edits struct {
	staged []*stagedEdit
	// decided says what became of each staged edit that is gone, for the agent.
	decided []decision
	// issued counts the staged edits so far.
	issued int
	saved  []savedEdit
}

// stagedEdit is an agent's proposal. Only the person's accept writes it.
type stagedEdit struct {
	edit
	id, reason string
}

type decision struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Comment string `json:"comment,omitempty"`
}

type savedEdit struct {
	edit
	rewrite
}

const (
	mostStaged = 20
	mostUndone = 50
)

// settle takes a staged edit off the list.
func (all *edits) settle(e *stagedEdit, status, comment string) {
	all.staged = slices.DeleteFunc(all.staged, func(other *stagedEdit) bool { return other == e })
	all.decided = append(all.decided, decision{e.id, status, comment})
}

func (all *edits) stagedAs(id string) (*stagedEdit, error) {
	if i := slices.IndexFunc(all.staged, func(e *stagedEdit) bool { return e.id == id }); i >= 0 {
		return all.staged[i], nil
	}
	return nil, fmt.Errorf("no edit %q is staged", id)
}

// editable returns the files as they are this moment.
func (w *Workbench) editable() (*design, error) {
	if w.trial != nil {
		return nil, errors.New("files are edited in design mode")
	}
	w.catchUp()
	if w.design.open == nil {
		return nil, w.design.err
	}
	return w.design, nil
}

// commit writes an edit, if the suite loads with it.
func (w *Workbench) commit(e edit) error {
	d, err := w.editable()
	if err != nil {
		return err
	}
	r, err := d.open.rewriteFor(e)
	if err != nil || r.after == r.before {
		return err
	} else if _, err := d.after(r); err != nil {
		return fmt.Errorf("nothing was written, as the file would not load:\n%w", err)
	} else if err := r.write(); err != nil {
		return err
	}
	w.edits.saved = append(w.edits.saved[max(len(w.edits.saved)-mostUndone, 0):], savedEdit{e, r})
	w.reload()
	return nil
}

func (w *Workbench) save(body *value.Value) (g.Node, error) {
	d, err := w.editable()
	if err != nil {
		return nil, err
	}
	e, err := d.open.editIn(body)
	if err != nil {
		return nil, err
	}
	return nil, w.commit(e)
}

func (w *Workbench) preview(body *value.Value) (g.Node, error) {
	d, err := w.editable()
	if err != nil {
		return nil, err
	}
	e, err := d.open.editIn(body)
	if err != nil {
		return nil, err
	}
	return d.effectOf(e).drawWhileTyped(), nil
}

// undo takes the last saved edit's lines back, and keeps what has changed in other lines since.
func (w *Workbench) undo(*value.Value) (g.Node, error) {
	last := len(w.edits.saved) - 1
	if last < 0 || w.trial != nil {
		return nil, errors.New("there is nothing to undo")
	}
	e := w.edits.saved[last]
	now, err := source.ReadText(source.Disk{}, e.path)
	if err != nil {
		return nil, err
	}
	merged, fits := udiff.Merge(udiff.Lines(e.after, e.before), udiff.Lines(e.after, now))
	undone, err := udiff.Apply(e.after, merged)
	if err == nil {
		_, err = source.Parse(e.path, undone)
	}
	if !fits || err != nil {
		w.edits.saved = w.edits.saved[:last] // or no earlier one could be undone
		return g.Group{
			draw.Say("p.bad", "Not undone, as the same lines have been changed outside since. This was the edit:"),
			draw.Diff(udiff.Unified(e.path, e.path, e.before, e.after)),
		}, nil
	} else if err := (rewrite{e.path, now, undone}).write(); err != nil {
		return nil, err
	}
	w.edits.saved = w.edits.saved[:last]
	w.reload()
	return draw.Say("p.good", "Undone: "+e.title()+"."), nil
}

func (w *Workbench) acceptEdit(body *value.Value) (g.Node, error) {
	e, err := w.edits.stagedAs(body.Get("id").Str())
	if err == nil {
		err = w.commit(e.edit)
	}
	if err != nil {
		return nil, err
	}
	w.edits.settle(e, "accepted", "")
	return nil, nil
}

func (w *Workbench) rejectEdit(body *value.Value) (g.Node, error) {
	e, err := w.edits.stagedAs(body.Get("id").Str())
	if err != nil {
		return nil, err
	}
	w.edits.settle(e, "rejected", body.At("value", "reason").Str())
	return draw.Say("p", "Rejected: "+e.title()+". Nothing was written."), nil
}

var rejectionSchema = value.MustParse(`{"type": "object", "properties": {"reason": {"type": "string", "title": "Why not, for the agent"}}}`)

func (w *Workbench) drawEdits() g.Node {
	var undo g.Node
	if saved := w.edits.saved; len(saved) > 0 {
		last := saved[len(saved)-1]
		undo = draw.El(".notice.saved", g.Attr("id", "saved"), draw.Say("span.grow", "Saved in "+last.path+": "+last.title()+"."),
			control{id: "undo", label: "Undo", route: "undo"}.button())
	}
	if w.design.open == nil {
		return draw.El("", g.Attr("id", "edits"), undo)
	}
	return draw.El("", g.Attr("id", "edits"), undo, g.Map(w.edits.staged, func(e *stagedEdit) g.Node {
		effect := w.design.stagedEffect(e)
		accept := control{id: "accept-" + e.id, label: "Accept, and write it", route: "accept-edit", body: fields("id", e.id), isMain: true}
		reject := control{id: "reject-" + e.id, label: "Reject", route: "reject-edit", body: fields("id", e.id), schema: rejectionSchema}
		return panel(e.id, "The agent proposes "+e.title(), draw.Say("p.prose", "Its reason: "+e.reason), effect.drawStaged(),
			draw.El(".choices", g.If(effect.err == nil, accept.button()), reject.form()))
	}))
}

func (d *design) stagedEffect(e *stagedEdit) *effect {
	if d.effects[e] == nil {
		d.effects[e] = d.effectOf(e.edit)
	}
	return d.effects[e]
}
