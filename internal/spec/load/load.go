// Package load turns the paths that a user gives into contracts, domains and cases.
package load

import (
	"errors"
	"fmt"
	"slices"

	"toolpact/domain"
	"toolpact/domain/builtin"
	"toolpact/domain/declared"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
)

// Loader reads from one store.
type Loader struct {
	Store source.Store
	// Capture returns the tools of a live page as a contract document.
	Capture func(url string) (*source.File, error)
}

func (l Loader) file(path string) (*source.File, error) {
	if source.IsAddress(path) && l.Capture == nil {
		return nil, errors.New("a live page cannot stand for a file here")
	} else if source.IsAddress(path) {
		return l.Capture(path)
	}
	return source.Load(l.Store, path)
}

// Contract loads a contract with its domain: the one that domainRef names, or else its own.
func (l Loader) Contract(path, domainRef string) (*contract.Contract, error) {
	f, err := l.file(path)
	if err != nil {
		return nil, err
	}
	return l.contractIn(f, domainRef)
}

func (l Loader) contractIn(f *source.File, domainRef string) (*contract.Contract, error) {
	c, err := contract.Read(f)
	if err != nil {
		return nil, err
	}
	switch own := f.Root.Get("domain"); {
	case domainRef != "":
		c.Domain, err = l.Domain(domainRef)
	case source.IsDocument(own.Str()):
		c.Domain, err = l.Domain(f.Resolve(own.Str()))
	case slices.Contains(builtin.Names(), own.Str()):
		c.Domain = builtin.Named(own.Str())
	case own != nil && c.Own:
		err = f.Problem(own.Pos(), "%v", unknownDomain(own.Text()))
	}
	return c, err
}

// Contracts loads each contract that paths name. A folder stands for its files,
// less those that are plainly one of toolpact's other formats.
func (l Loader) Contracts(paths []string, domainRef string) (contracts []*contract.Contract, err error) {
	err = l.eachFile(paths, []string{"effects", "cases", "suites", "findings"}, "tools", func(f *source.File) error {
		c, err := l.contractIn(f, domainRef)
		contracts = append(contracts, c)
		return err
	})
	if err == nil && contracts == nil {
		err = fmt.Errorf("no contract in %s", text.List(paths))
	}
	return contracts, err
}

// eachFile reads every file, and returns the problems of all. Files that were
// found in a folder are skipped if they have one of the other keys and not the own one.
func (l Loader) eachFile(paths, otherKeys []string, ownKey string, read func(*source.File) error) error {
	files, err := source.Expand(l.Store, paths, source.IsDocument)
	problems := []error{err}
	for _, path := range files {
		f, err := l.file(path)
		if err == nil && (slices.Contains(paths, path) || f.Root.Get(ownKey) != nil || f.Root.Pick(otherKeys...).Len() == 0) {
			err = read(f)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func unknownDomain(name string) error {
	return fmt.Errorf("unknown domain %q; give the path of a YAML or JSON file, or a built-in name (%s)", name, text.Suggest(name, builtin.Names()))
}

// Domain returns a built-in domain, or loads a declared one.
func (l Loader) Domain(ref string) (domain.Domain, error) {
	if d := builtin.Named(ref); d != nil {
		return d, nil
	}
	if !source.IsDocument(ref) {
		return nil, unknownDomain(ref)
	}
	f, err := source.Load(l.Store, ref)
	if err != nil {
		return nil, err
	}
	return declared.Read(f, l.State)
}

// Cases loads the cases that paths name.
func (l Loader) Cases(paths []string) (all []*cases.Case, err error) {
	if slices.ContainsFunc(paths, source.IsAddress) {
		return nil, errors.New("cases are read from files and folders, not from a URL")
	}
	byID := map[string]*cases.Case{}
	err = l.eachFile(paths, []string{"tools", "effects", "suites"}, "cases", func(f *source.File) error {
		read, err := cases.Read(f)
		for _, c := range read {
			name := c.ID
			for n := 2; c.Unnamed && byID[c.ID] != nil; n++ {
				c.ID = fmt.Sprintf("%s#%d", name, n)
			}
			if first := byID[c.ID]; first != nil {
				err = errors.Join(err, f.Problem(c.Node.Get("id").Pos(), "the id %q is taken by the case at %s", c.ID, first.File.Locate(first.Node.Pos())))
			}
			if c.State.Kind() == value.String {
				var stateErr error
				c.State, stateErr = l.State(f.Resolve(c.State.Str()))
				err = errors.Join(err, stateErr)
			}
			byID[c.ID], all = c, append(all, c)
		}
		return err
	})
	if err == nil && all == nil {
		err = fmt.Errorf("no case in %s", text.List(paths))
	}
	return all, err
}

// State loads a state to start from.
func (l Loader) State(path string) (*value.Value, error) {
	f, err := source.Load(l.Store, path)
	if err != nil {
		return nil, err
	} else if f.Root.Kind() != value.Object {
		return nil, f.Problem(f.Root.Pos(), "a state must be an object, not %s", f.Root.Kind().Noun())
	}
	return f.Root, nil
}

// Spec names the parts of a suite. Any may be empty.
type Spec struct {
	Contract, Domain, State string
	Cases                   []string
	// Live is set where a site can show what the cases ask, with no domain.
	Live bool
}

// BareContract offers each of a domain's effects under its own name, with no schema.
func (l Loader) BareContract(domainRef string) (*contract.Contract, error) {
	d, err := l.Domain(domainRef)
	if err != nil {
		return nil, err
	}
	var tools []*value.Value
	for _, name := range d.Describe().EffectNames(domain.Agent) {
		tools = append(tools, value.Obj(value.Field("name", value.Str(name)), value.Field("inputSchema", value.EmptyObject)))
	}
	c, err := contract.Read(&source.File{Path: domainRef, Root: value.List(tools...)})
	if err == nil {
		c.Domain = d
	}
	return c, err
}
