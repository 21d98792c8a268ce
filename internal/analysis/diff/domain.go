package diff

import (
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/contract"
)

// DomainTool stands in Change.Tool for a change to the domain. No browser takes a tool of this name.
const DomainTool = "(domain)"

// DomainRemoved is the kind of change in which a contract loses its domain.
const DomainRemoved = "domain-removed"

const (
	domainChanged     = "domain-changed"
	invariantWeakened = "invariant-weakened"
)

// domainDiff collects the changes to a domain.
type domainDiff struct {
	before, after *contract.Contract
	pairs         []pair
	// was and is are nil for a built-in domain.
	was, is *written
	changes []Change
}

// written is a domain that a file declares.
type written struct {
	domain.Written
	file  *source.File
	state *value.Value
	// parts are worked out only where the two versions differ.
	parts []domain.Part
}

func writtenOf(d domain.Domain) *written {
	declared, ok := d.(domain.Written)
	if !ok {
		return nil
	}
	file, state := declared.Source()
	return &written{Written: declared, file: file, state: state}
}

func domainChanges(before, after *contract.Contract, pairs []pair) []Change {
	// A page does not show its domain, and a contract that is gone has lost every tool already.
	if before.IsLive() || after.IsLive() || after.File.Root == nil {
		return nil
	}
	d := domainDiff{before: before, after: after, pairs: pairs, was: writtenOf(before.Domain), is: writtenOf(after.Domain)}
	switch {
	case before.Domain == nil && after.Domain == nil:
	case before.Domain == nil:
		d.add("domain-added", d.inContract(), nil, identity(after.Domain), "the contract now has %s", title(after.Domain))
	case after.Domain == nil:
		d.add(DomainRemoved, d.inContract(), identity(before.Domain), nil,
			"the contract no longer has %s, so nothing checks what its tools do", title(before.Domain)).Weakened = true
	default:
		d.compare()
		d.rebound()
	}
	return d.changes
}

func (d *domainDiff) compare() {
	old, updated := d.before.Domain, d.after.Domain
	switch {
	case d.was == nil || d.is == nil:
		if title(old) == title(updated) {
			return
		}
		d.add("domain-swapped", d.inContract(), identity(old), identity(updated),
			"the contract had %s, and now has %s", title(old), title(updated))
		d.effects()
		d.lostInvariants()
	case !value.Equal(d.was.file.Root, d.is.file.Root) || !value.Equal(d.was.state, d.is.state):
		d.was.parts, d.is.parts = d.was.Parts(), d.is.Parts()
		d.effects()
		d.parts()
	}
}

// lostInvariants is for a domain in Go, whose invariants can be told only by their names.
func (d *domainDiff) lostInvariants() {
	kept := d.after.Domain.Describe().Invariants
	for _, was := range d.before.Domain.Describe().Invariants {
		if !slices.ContainsFunc(kept, func(is domain.Invariant) bool { return is.Name == was.Name }) {
			d.add(invariantWeakened, d.inDomain("invariants"), value.Str(was.Name), nil, "the invariant %s is gone", was.Name).Weakened = true
		}
	}
}

func title(d domain.Domain) string {
	if w := writtenOf(d); w != nil {
		return "the domain in " + w.file.Path
	}
	return "the built-in domain " + d.Describe().Name
}

// identity stands for a whole domain in a digest. A file's path would depend on where the command runs.
func identity(d domain.Domain) *value.Value {
	if w := writtenOf(d); w != nil {
		return value.Strings(slices.Sorted(slices.Values(w.file.Root.Get("effects").Keys())))
	}
	return value.Str(d.Describe().Name)
}

func (d *domainDiff) add(kind string, at source.Location, was, is *value.Value, format string, args ...any) *Change {
	d.changes = append(d.changes, Change{
		Tool: DomainTool, Kind: kind, Level: Review, Message: fmt.Sprintf(format, args...),
		From: Digest(kind, was, is), Location: at,
	})
	return &d.changes[len(d.changes)-1]
}

func (d *domainDiff) inContract() source.Location {
	return d.after.File.Locate(d.after.File.Root.KeyPos("domain"))
}

// inDomain locates the last of the keys that the new domain's file has.
func (d *domainDiff) inDomain(keys ...string) source.Location {
	if d.is == nil {
		return d.inContract()
	}
	node := d.is.file.Root
	pos := node.Pos()
	for _, key := range keys {
		if node.Get(key) == nil {
			break
		}
		pos, node = node.KeyPos(key), node.Get(key)
	}
	return d.is.file.Locate(pos)
}

func (d *domainDiff) effects() {
	old, updated := d.before.Domain.Describe(), d.after.Domain.Describe()
	for _, was := range old.Effects {
		if is := updated.Effect(was.Name); is != nil {
			d.effect(was, is)
		} else if d.was.declares(was.Name) {
			d.add(domainChanged, d.inDomain("effects"), value.Str(was.Name), nil, "the effect %s is gone", was.Name)
			d.renamed(was)
		}
	}
	for _, is := range updated.Effects {
		if old.Effect(is.Name) == nil && d.is.declares(is.Name) {
			d.add(domainChanged, d.inDomain("effects", is.Name), nil, value.Str(is.Name), "the effect %s is new", is.Name)
		}
	}
}

// declares is false for the actions that come and go with approval.
func (w *written) declares(effect string) bool {
	return w == nil || w.file.Root.At("effects", effect) != nil
}
