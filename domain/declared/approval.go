package declared

import (
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/schema"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// An effect that needs approval keeps two collections in the state. An intent
// is a person's start on an effect with inputs missing. A proposal is an agent's
// call, which waits for a person; it belongs to the open intent of its effect, if there is one.
const (
	proposals = "proposals"
	intents   = "intents"
)

func (c *compiler) addApprovalActions() {
	c.reserved, c.takesProposals = []string{proposals, intents}, true
	for _, field := range c.reserved {
		if c.start.State.Get(field).Len() > 0 {
			c.Add(c.start.State.KeyPos(field), "state.%s is kept by the approval actions; pick another name", field)
		}
		c.start.State = c.start.State.With(field, value.EmptyObject)
	}
	action := func(name, summary, inputs string, apply func(*run) (*value.Value, error)) {
		c.register(&effect{apply: apply, Effect: &domain.Effect{Name: name, Summary: summary, Class: domain.Write, Access: domain.PersonOnly}}, value.MustParse(inputs))
	}
	action("accept", "Applies a proposal, if its guards hold now.", `{"properties":{"proposalId":{"type":"string"}},"required":["proposalId"]}`, c.accept)
	action("reject", "Turns a proposal down.", `{"properties":{"proposalId":{"type":"string"},"reason":{"type":"string"}},"required":["proposalId"]}`, reject)
	action("cancel", "Drops what the person had started, with its proposals.", `{"properties":{"intentId":{"type":"string"}},"required":["intentId"]}`, cancel)
}

func setStatus(r *run, collection string, record *value.Value, status string) *value.Value {
	record = record.With("status", value.Str(status))
	r.State = r.State.Set(value.Path{collection, record.Get("id").Str()}, record)
	return record
}

// having returns a collection's records that have a status, and a field of some value.
func having(r *run, collection, status, field string, wanted *value.Value) (records []*value.Value) {
	for _, m := range r.State.Get(collection).Members() {
		if m.Value.Get("status").Str() == status && value.Equal(m.Value.Get(field), wanted) {
			records = append(records, m.Value)
		}
	}
	return records
}

// endIntent closes an intent, and its proposals die with it.
func endIntent(r *run, intent *value.Value, status string) {
	setStatus(r, intents, intent, status)
	for _, proposal := range having(r, proposals, "pending", "intentId", intent.Get("id")) {
		setStatus(r, proposals, proposal, "expired")
	}
}

// request handles a call of an effect that needs approval.
func (m *model) request(e *effect, r *run) (*value.Value, error) {
	if err := m.checkPhase(e, r.World); err != nil {
		return nil, err
	}
	name := value.Str(e.Name)
	intent := value.List(having(r, intents, "open", "effect", name)...).Index(0)
	if r.actor == domain.Agent {
		return propose(e, r, intent)
	}
	if intent != nil {
		endIntent(r, intent, "replaced")
	}
	violations, err := e.inputs.Validate(r.input)
	isMissing := func(v schema.Violation) bool { return len(v.Path) == 1 && r.input.Get(v.Path[0]) == nil }
	if err != nil || violations == nil || slices.ContainsFunc(violations, func(v schema.Violation) bool { return !isMissing(v) }) {
		return m.commit(e, r)
	}
	var missing []string
	for _, v := range violations {
		missing = append(missing, v.Path[0])
	}
	id := nextID("intent", r.State.Get(intents))
	setStatus(r, intents, value.Obj(value.Field("id", id), value.Field("effect", name), value.Field("input", r.input), value.Field("missing", value.Strings(missing))), "open")
	return value.Obj(value.Field("intentId", id), value.Field("missing", value.Strings(missing))), nil
}

func propose(e *effect, r *run, intent *value.Value) (*value.Value, error) {
	given := intent.Get("input")
	for _, m := range r.input.Members() {
		if fixed := given.Get(m.Key); fixed != nil && !value.Equal(fixed, m.Value) {
			return nil, domain.Refuse("PERSON_INPUT_FIXED", "Propose only the inputs that are missing.", "the person gave %s as %s, and that stands", m.Key, text.Brief(fixed))
		}
	}
	if err := domain.Validate(e.inputs, e.complete.WithDefaults(r.input.Merge(given))); err != nil {
		return nil, err
	}
	id := nextID("proposal", r.State.Get(proposals))
	proposal := setStatus(r, proposals, value.Obj(value.Field("id", id), value.Field("effect", value.Str(e.Name)),
		value.Field("input", r.input.Without(given.Keys()...)), value.Field("intentId", intent.Get("id"))), "pending")
	return value.Obj(value.Field("proposalId", id)).Merge(proposal.Without("id")).With("next", value.Str("Nothing has changed yet. The person accepts or rejects this.")), nil
}

// waiting returns the record that an input names, which must have the given status.
func waiting(r *run, collection, noun, status string) (*value.Value, error) {
	id := r.input.Get(noun + "Id").Str()
	record := r.State.At(collection, id)
	if record == nil {
		return nil, domain.Missing(noun, id, ids(r.State.Get(collection)))
	} else if actual := record.Get("status").Str(); actual != status {
		return nil, domain.Refuse("ALREADY_SETTLED", "Pick one that is "+status+".", "%s is %s, not %s", id, actual, status)
	}
	return record, nil
}

func (m *model) accept(r *run) (*value.Value, error) {
	proposal, err := waiting(r, proposals, "proposal", "pending")
	if err != nil {
		return nil, err
	}
	setStatus(r, proposals, proposal, "accepted")
	intent := r.State.At(intents, proposal.Get("intentId").Str())
	if intent != nil {
		endIntent(r, intent, "done")
	}
	e := m.effects[proposal.Get("effect").Str()]
	if e == nil || e.Access != domain.Proposed { // a given state can hold anything
		return nil, domain.Invalid("%s is of no effect that takes proposals", proposal.Get("id").Str())
	}
	r.input = proposal.Get("input").Merge(intent.Get("input"))
	return m.commit(e, r)
}

func reject(r *run) (*value.Value, error) {
	proposal, err := waiting(r, proposals, "proposal", "pending")
	if err != nil {
		return nil, err
	}
	return setStatus(r, proposals, proposal.Merge(r.input.Pick("reason")), "rejected"), nil
}

func cancel(r *run) (*value.Value, error) {
	intent, err := waiting(r, intents, "intent", "open")
	if err != nil {
		return nil, err
	}
	endIntent(r, intent, "cancelled")
	return r.State.At(intents, intent.Get("id").Str()), nil
}
