package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// trait is one thing that an effect says of itself, in both versions.
type trait struct {
	key     string
	was, is string
	// loss says what no longer holds, where the change weakens a safeguard.
	loss string
}

// traits returns those in which two effects differ, but for who may ask.
func (d *domainDiff) traits(was, is *domain.Effect) []trait {
	class := trait{key: "class", was: string(was.Class), is: string(is.Class)}
	if was.Class == domain.Terminal {
		class.loss = "is no longer terminal"
	}
	untrusted := trait{key: "untrusted", was: fmt.Sprint(was.Untrusted), is: fmt.Sprint(is.Untrusted)}
	if was.Untrusted {
		untrusted.loss = "no longer marks its result as untrusted"
	}
	version := trait{key: "version", was: versionOf(was), is: versionOf(is)}
	isRenamed := version.is != "" && is.Input(version.was) == nil
	if version.was != "" && !isRenamed {
		version.loss = "no longer takes " + version.was + " as the version that guards against a stale write"
	}
	when := trait{key: "when", was: spellWhen(was), is: spellWhen(is), loss: d.lossOfWhen(was, is)}
	return slices.DeleteFunc([]trait{class, untrusted, version, when}, func(t trait) bool { return t.was == t.is })
}

func versionOf(e *domain.Effect) string {
	for _, input := range e.Inputs {
		if input.Version {
			return input.Name
		}
	}
	return ""
}

func spellWhen(e *domain.Effect) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(e.When))), " or ")
}

// lossOfWhen says where an effect is allowed that was not before. A condition that is only renamed is no loss.
func (d *domainDiff) lossOfWhen(was, is *domain.Effect) string {
	if len(was.When) == 0 {
		return ""
	}
	if len(is.When) == 0 {
		return "needed " + spellWhen(was) + ", and is now always allowed"
	}
	gained := slices.DeleteFunc(lacks(is.When, was.When), func(name string) bool {
		test := d.is.condition(name)
		return test != nil && slices.ContainsFunc(was.When, func(old string) bool { return value.Equal(d.was.condition(old), test) })
	})
	if len(gained) == 0 {
		return ""
	}
	return "needed " + spellWhen(was) + ", and is now allowed on " + text.List(gained)
}

func (w *written) condition(name string) *value.Value {
	if w == nil {
		return nil
	}
	for _, p := range w.parts {
		if p.Name == name && (p.Kind == domain.ConditionPart || p.Kind == domain.PhasePart) {
			return p.Value
		}
	}
	return nil
}

// effect compares the two versions of an effect.
func (d *domainDiff) effect(was, is *domain.Effect) {
	traits := d.traits(was, is)
	if loss := lossOfAuthority(was, is); loss != "" {
		d.authorityInEveryTool(is, loss)
	} else if was.Access != is.Access {
		traits = append(traits, trait{key: "by", was: askers[was.Access], is: askers[is.Access]})
	}
	for _, t := range traits {
		d.addTrait(t, is, "the effect "+is.Name)
	}
}

var askers = map[domain.Access]string{
	domain.AgentOnly: "agent", domain.PersonOnly: "person", domain.Proposed: "agent, with approval",
}

func (d *domainDiff) addTrait(t trait, e *domain.Effect, subject string) {
	at := d.inDomain("effects", e.Name, t.key)
	was, is := value.Strings([]string{e.Name, t.key, t.was}), value.Str(t.is)
	if t.loss == "" {
		d.add(domainChanged, at, was, is, "%q of %s changed from %s to %s",
			t.key, subject, cmp.Or(t.was, "nothing"), cmp.Or(t.is, "nothing"))
		return
	}
	d.add("effect-weakened", at, was, is, "%s %s", subject, t.loss).Weakened = true
}

// lossOfAuthority returns a message about an effect that needed a person and needs one less, or "".
// Stored acceptances hold a digest of these very words.
func lossOfAuthority(was, is *domain.Effect) string {
	switch {
	case was.Access == is.Access || was.Access == domain.AgentOnly || is.Access == domain.PersonOnly:
		return ""
	case is.Access == domain.Proposed:
		return "only a person could ask to %s, and now an agent may propose it"
	case was.Access == domain.Proposed:
		return "%s waited for a person's approval, and now applies at once"
	}
	return "only a person could %s, and now an agent's call does it"
}

// authorityInEveryTool tells the loss under each tool that reaches the effect. If none does it is told all
// the same, or a later change could add the tool unseen.
func (d *domainDiff) authorityInEveryTool(e *domain.Effect, loss string) {
	first := len(d.changes)
	for _, p := range d.pairs {
		if p.new != nil && p.new.Effect == e.Name {
			p.own(d.addAuthority(e, loss))
		}
	}
	if len(d.changes) == first {
		d.addAuthority(e, loss)
	}
}

func (d *domainDiff) addAuthority(e *domain.Effect, loss string) *Change {
	c := d.add("authority-weakened", d.inDomain("effects", e.Name), value.Str(e.Name), value.Str(loss), loss, e.Name)
	c.Weakened = true
	return c
}

// rebound finds the safeguards that a tool loses by moving to another effect, as when an effect is renamed.
func (d *domainDiff) rebound() {
	for _, p := range d.pairs {
		if p.old == nil || p.new == nil || p.old.Effect == p.new.Effect {
			continue
		}
		was, is := d.before.EffectOf(p.old), d.after.EffectOf(p.new)
		if was == nil || is == nil {
			continue
		}
		first := len(d.changes)
		d.replaced(was, is, "its effect")
		for i := first; i < len(d.changes); i++ {
			p.own(&d.changes[i])
		}
	}
}

// replaced reports the safeguards of one effect that another, which takes its place, lacks.
func (d *domainDiff) replaced(was, is *domain.Effect, subject string) {
	if loss := lossOfAuthority(was, is); loss != "" {
		c := d.addAuthority(is, loss)
		c.From = Digest(c.Kind, value.Str(was.Name), value.Str(c.From))
		c.Message = fmt.Sprintf(loss, was.Name) + ", as " + is.Name
	}
	for _, t := range d.traits(was, is) {
		if t.loss != "" {
			d.addTrait(t, is, "with "+is.Name+" in place of "+was.Name+", "+subject)
		}
	}
}
