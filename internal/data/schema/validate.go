package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"toolpact/internal/data/pattern"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

const documentURL = "toolpact:///schema.json"

type compiler struct {
	once    sync.Once
	root    *jsonschema.Schema
	err     error
	mutex   sync.Mutex // guards the two below
	library *jsonschema.Compiler
	parts   map[*value.Value]*jsonschema.Schema

	fitting    sync.Map
	remembered atomic.Int64
}

// Usable returns the *Fault that keeps s from checking values, if there is one.
func (s *Schema) Usable() error {
	c := &s.compiler
	c.once.Do(func() {
		if fault := s.firstFault(); fault != nil {
			c.err = fault
			return
		}
		c.library, c.parts = jsonschema.NewCompiler(), map[*value.Value]*jsonschema.Schema{}
		c.library.UseLoader(jsonschema.SchemeURLLoader{}) // no files, no network
		c.library.UseRegexpEngine(compileRegexp)
		c.library.AssertFormat()
		registerFormats(c.library)
		root := s.withDistinctEnums()
		if _, named := draftOf(root); !named {
			root = root.With("$schema", nil)
		}
		if s.Draft == Draft2020 && s.sameInDraft7() {
			// Most of compiling is checking against the metaschema, and draft 7's is three times cheaper.
			root = root.With("$schema", nil)
			c.library.DefaultDraft(jsonschema.Draft7)
		}
		err := c.library.AddResource(documentURL, root.Any())
		if err == nil {
			c.root, err = c.library.Compile(documentURL)
		}
		if err != nil {
			lines := strings.Split(strings.ReplaceAll(err.Error(), documentURL, ""), "\n")
			slices.Sort(lines) // the library's order varies
			c.err = faultAt(s.Root, "%s", strings.TrimLeft(lines[0], " -"))
		}
	})
	return c.err
}

func compileRegexp(source string) (jsonschema.Regexp, error) { return pattern.Compile(source) }

func check(compiled *jsonschema.Schema, v *value.Value) (refusal *jsonschema.ValidationError, err error) {
	defer pattern.Recover(&err)
	refusal, _ = errors.AsType[*jsonschema.ValidationError](compiled.Validate(v.Any()))
	return refusal, nil
}

// Violation is one reason why a value does not fit a schema.
type Violation struct {
	Path    value.Path
	Message string
	Reason  Reason
	// Causes are why each branch of a union refused the value.
	Causes []Violation
}

// Reason is the sort of a violation.
type Reason int

// The reasons.
const (
	BadValue   Reason = iota
	MissingKey        // a required key is absent
	UnknownKey        // a closed object does not list the key
	Forbidden         // the schema there is false
)

// Unlisted is the violation of a key that a closed object does not list.
func Unlisted(path value.Path) Violation {
	return Violation{Path: path, Message: "is not a known parameter", Reason: UnknownKey}
}

func (v Violation) String() string {
	if len(v.Path) == 0 {
		return "the input " + v.Message
	}
	return v.Path.String() + " " + v.Message
}

// Explain joins violations into one sentence.
func Explain(violations []Violation) string {
	const most = 5
	var parts []string
	for _, v := range violations[:min(len(violations), most)] {
		parts = append(parts, v.String())
	}
	if len(violations) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(violations)-most))
	}
	return strings.Join(parts, "; ")
}

// Validate returns why v does not fit s, in a stable order. An error means
// that v could not be checked.
func (s *Schema) Validate(v *value.Value) ([]Violation, error) { return s.ValidatePart(s.Root, v) }

// ValidateCall is Validate for arguments, which the trials of a case repeat. It remembers the first short ones that fit.
func (s *Schema) ValidateCall(args *value.Value) ([]Violation, error) {
	const longest, most = 512, 4096
	spelling, fitting := args.String(), &s.compiler.fitting
	if _, isKnown := fitting.Load(spelling); isKnown {
		return nil, nil
	}
	violations, err := s.Validate(args)
	if violations == nil && err == nil && len(spelling) <= longest && s.compiler.remembered.Add(1) <= most {
		fitting.Store(spelling, true)
	}
	return violations, err
}

// ValidatePart is Validate for one of s's subschemas.
func (s *Schema) ValidatePart(node, v *value.Value) ([]Violation, error) {
	if node.IsFalse() {
		return []Violation{{Message: "is not allowed", Reason: Forbidden}}, nil
	} else if node.IsTrue() {
		return nil, nil
	}
	compiled, err := s.part(node)
	if err != nil {
		return nil, err
	}
	refusal, err := check(compiled, v)
	if refusal == nil {
		return nil, err
	}
	return violations(refusal, v), nil
}

func (s *Schema) part(node *value.Value) (*jsonschema.Schema, error) {
	c := &s.compiler
	if err := s.Usable(); err != nil || node == s.Root {
		return c.root, err
	}
	s.index()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.parts[node] == nil {
		fragment := url.URL{Fragment: s.pointers[node].Pointer()}
		compiled, err := c.library.Compile(documentURL + "#" + fragment.EscapedFragment())
		if err != nil {
			return nil, err
		}
		c.parts[node] = compiled
	}
	return c.parts[node], nil
}

func violations(refusal *jsonschema.ValidationError, root *value.Value) []Violation {
	var found []Violation
	path := value.Path(refusal.InstanceLocation)
	missing := func(names []string, message string) {
		for _, name := range names {
			found = append(found, Violation{Path: path.To(name), Message: message, Reason: MissingKey})
		}
	}
	switch k := refusal.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range refusal.Causes {
			found = append(found, violations(cause, root)...)
		}
	case *kind.Required:
		missing(k.Missing, "is required")
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			found = append(found, Unlisted(path.To(name)))
		}
	case *kind.DependentRequired:
		missing(k.Missing, "is required when "+k.Prop+" is given")
	case *kind.Dependency:
		missing(k.Missing, "is required when "+k.Prop+" is given")
	case *kind.FalseSchema:
		found = []Violation{{Path: path, Message: "is not allowed", Reason: Forbidden}}
	case *kind.AnyOf, *kind.OneOf:
		found = []Violation{unionViolation(refusal, root)}
	default:
		found = []Violation{{Path: path, Message: describe(refusal, root)}}
	}
	slices.SortFunc(found, func(a, b Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(found, func(a, b Violation) bool { return a.String() == b.String() })
}

func unionViolation(refusal *jsonschema.ValidationError, root *value.Value) Violation {
	v := Violation{Path: refusal.InstanceLocation, Message: "fits more than one of the allowed forms"}
	var reasons []string
	for _, cause := range refusal.Causes {
		ofBranch := violations(cause, root)
		reasons = append(reasons, Explain(ofBranch))
		v.Causes = append(v.Causes, ofBranch...)
	}
	if reasons != nil {
		v.Message = "fits none of the allowed forms (" + text.Clip(strings.Join(reasons, "; or "), 400) + ")"
	}
	return v
}

func describe(refusal *jsonschema.ValidationError, root *value.Value) string {
	got := root.At(refusal.InstanceLocation...)
	must := func(format string, args ...any) string {
		return "must " + fmt.Sprintf(format, args...) + ", not " + text.Brief(got)
	}
	switch k := refusal.ErrorKind.(type) {
	case *kind.Type:
		return must("be of type %s", strings.Join(k.Want, " or "))
	case *kind.Enum:
		return must("be one of %s", text.List(value.From(k.Want).Texts()))
	case *kind.Const:
		return must("be %s", text.Brief(value.From(k.Want)))
	case *kind.Format:
		return must("have the format %s", k.Want)
	case *kind.Pattern:
		return must("match %s", text.Clip(k.Want, 100))
	case *kind.Minimum:
		return must("be at least %s", decimal(k.Want))
	case *kind.Maximum:
		return must("be at most %s", decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return must("be above %s", decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return must("be below %s", decimal(k.Want))
	case *kind.MultipleOf:
		return must("be a multiple of %s", decimal(k.Want))
	case *kind.MinLength:
		return fmt.Sprintf("must have at least %s, not %d", text.Count(k.Want, "character"), k.Got)
	case *kind.MaxLength:
		return fmt.Sprintf("must have at most %s, not %d", text.Count(k.Want, "character"), k.Got)
	case *kind.MinItems:
		return fmt.Sprintf("must have at least %s, not %d", text.Count(k.Want, "item"), k.Got)
	case *kind.MaxItems:
		return fmt.Sprintf("must have at most %s, not %d", text.Count(k.Want, "item"), k.Got)
	case *kind.Not:
		return "has a form that the schema rules out"
	}
	return "does not fit: " + refusal.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}
