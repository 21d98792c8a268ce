package declared

import (
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// step does one thing. Its error is a *domain.Refusal, or a fault.
type step func(*run) error

func sequence(steps []step) step {
	return func(r *run) error {
		for _, s := range steps {
			if err := s(r); err != nil {
				return err
			}
		}
		return nil
	}
}

// scoped ends the names that s gives when s ends.
func scoped(s step) step {
	return func(r *run) error {
		outer := len(r.names)
		defer func() { r.names = r.names[:outer] }()
		return s(r)
	}
}

// stepKind is one kind of step: the key that names it, and the others that it takes.
type stepKind struct {
	key     string
	takes   []string
	compile func(c *compiler, node *value.Value, scope *scope) (step, *scope)
}

func stepKinds() []stepKind {
	refusing := []string{"code", "message", "recovery"}
	return []stepKind{
		{"let", nil, (*compiler).let},
		{"find", append([]string{"in", "id", "where"}, refusing...), (*compiler).find},
		{"require", refusing, (*compiler).require},
		{"guard", nil, calling("guard", "guards")},
		{"do", nil, calling("do", "routines")},
		{"each", []string{"in", "where", "steps", "collect"}, (*compiler).each},
		{"set", nil, changing("set", setTo)},
		{"add", nil, changing("add", addTo)},
		{"append", nil, changing("append", appendTo)},
		{"merge", nil, changing("merge", mergeInto)},
		{"remove", nil, (*compiler).remove},
		{"steps", nil, (*compiler).block},
	}
}

// steps compiles a list of steps, and returns the scope after the last.
func (c *compiler) steps(list *value.Value, scope *scope) (step, *scope) {
	var all []step
	for _, node := range list.AsList() {
		var s step
		s, scope = c.step(node, scope)
		all = append(all, s)
	}
	return sequence(all), scope
}

func (c *compiler) step(node *value.Value, scope *scope) (step, *scope) {
	kinds := stepKinds()
	i := slices.IndexFunc(kinds, func(kind stepKind) bool { return node.Get(kind.key) != nil })
	if i < 0 {
		var keys []string
		for _, kind := range kinds {
			keys = append(keys, kind.key)
		}
		c.Add(node.Pos(), "a step needs one of the keys %s", text.List(keys))
		return nil, scope
	}
	for _, m := range node.Without(append(kinds[i].takes, kinds[i].key, "if")...).Members() {
		if !strings.HasPrefix(m.Key, "x-") {
			c.Add(m.KeyPos, "%q does not go with %q; start another step with a dash", m.Key, kinds[i].key)
		}
	}
	when := c.condition(node.Get("if"), scope)
	if node.Get("if") == nil {
		return kinds[i].compile(c, node, scope)
	}
	s, _ := kinds[i].compile(c, node, scope)
	// What a skipped step would have named must not be used after it.
	s = scoped(s)
	return func(r *run) error {
		if holds, err := when.holds(r); !holds {
			return err
		}
		return s(r)
	}, scope
}

func (c *compiler) block(node *value.Value, scope *scope) (step, *scope) {
	body, _ := c.steps(node.Get("steps"), scope)
	return scoped(body), scope
}

var identifier = text.Regexp(`^[a-zA-Z_]\w*$`)

// declare adds a name that a step gives.
func (c *compiler) declare(scope *scope, name string, pos value.Pos, isPlace bool, o outline) *scope {
	_, issues := baseEnv().Parse(name)
	if !identifier().MatchString(name) || issues.Err() != nil || slices.Contains(celNames, name) || slices.Contains(builtInNames, name) {
		c.Add(pos, "%q cannot be a name; pick another, of letters, digits and _", name)
		return scope
	}
	return scope.with(name, isPlace, o)
}

var builtInNames = []string{"state", "input", "view", "now", "actor", "true", "false", "null"}

// assignment gives a variable its value.
type assignment func(*run, *value.Value)

// variable compiles a name that let or collect gives. One that is in reach already is assigned to, from any block.
func (c *compiler) variable(m value.Member, outer *scope) (assignment, *scope) {
	if known := outer.find(m.Key); known != nil && known.isVariable {
		return func(r *run, v *value.Value) { r.lookup(m.Key).value = v }, outer
	}
	inner := c.declare(outer, m.Key, m.KeyPos, false, outline{})
	if inner != outer {
		inner.isVariable = true
	}
	return func(r *run, v *value.Value) { r.names = append(r.names, r.bind(m.Key, v, nil)) }, inner
}

func (c *compiler) let(node *value.Value, scope *scope) (step, *scope) {
	var all []step
	for _, m := range node.Get("let").Members() {
		compute := c.template(m.Value, scope)
		var assign assignment
		assign, scope = c.variable(m, scope)
		all = append(all, func(r *run) error {
			v, err := compute(r)
			assign(r, v)
			return err
		})
	}
	return sequence(all), scope
}

// calling compiles a guard or routine in place, so that it sees the caller's names and leaves it its own.
func calling(key, section string) func(*compiler, *value.Value, *scope) (step, *scope) {
	const maxInlined = 10_000
	return func(c *compiler, node *value.Value, scope *scope) (step, *scope) {
		var all []step
		for _, name := range node.Get(key).AsList() {
			body, called := c.File.Root.At(section, name.Str()), section+"."+name.Str()
			switch c.inlined++; {
			case body == nil:
				c.Add(name.Pos(), "%s has no %s; %s", section, name, text.Suggest(name.Str(), c.File.Root.Get(section).Keys()))
			case slices.Contains(c.calls, called):
				c.Add(name.Pos(), "%s runs itself; use each to repeat steps", name)
			case c.inlined > maxInlined:
				c.Add(c.File.Root.KeyPos(section), "guards and routines are run from more than %s places; nest fewer", text.Number(maxInlined))
			default:
				var s step
				c.calls, c.used[called] = append(c.calls, called), true
				s, scope = c.steps(body, scope)
				c.calls, all = c.calls[:len(c.calls)-1], append(all, s)
			}
		}
		return sequence(all), scope
	}
}

func (c *compiler) each(node *value.Value, scope *scope) (step, *scope) {
	name := node.Get("each").Str()
	over, item := c.collection(node, scope)
	inner := c.declare(scope, name, node.Get("each").Pos(), over.place != nil, item)
	wanted := c.condition(node.Get("where"), inner)
	body, inner := c.steps(node.Get("steps"), inner)
	lists := node.Get("collect").Members()
	gather := c.template(node.Get("collect"), inner)
	assigns := make([]assignment, len(lists))
	for i, m := range lists {
		assigns[i], scope = c.variable(m, scope)
	}
	return func(r *run) error {
		v, path, err := over.open(r)
		if err != nil {
			return err
		}
		// Every record is bound first, so that removing one does not lose the others.
		var turns []*binding
		for _, e := range entries(v) {
			turns = append(turns, e.bind(r, name, path))
		}
		gathered := make([][]*value.Value, len(lists))
		for _, turn := range turns {
			if err := scoped(func(r *run) error {
				r.names, r.cost = append(r.names, turn), r.cost+1
				if holds, err := wanted.holds(r); !holds {
					return err
				} else if r.cost > maxCost {
					return c.File.Problem(node.Pos(), "stopped at the cost limit of %s steps", text.Number(maxCost))
				} else if err := body(r); err != nil {
					return err
				}
				row, err := gather(r)
				for i, m := range lists {
					gathered[i] = append(gathered[i], row.Get(m.Key))
				}
				return err
			})(r); err != nil {
				return err
			}
		}
		for i, assign := range assigns {
			assign(r, value.List(gathered[i]...))
		}
		return nil
	}, scope
}
