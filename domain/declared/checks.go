package declared

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"toolpact/domain"
	"toolpact/internal/data/value"
)

// refusing compiles a step's code, message and recovery. What it leaves out comes from the fallback.
func (c *compiler) refusing(node *value.Value, scope *scope) func(r *run, fallback *domain.Refusal) error {
	words := c.template(node.Pick("message", "recovery"), scope)
	return func(r *run, fallback *domain.Refusal) error {
		said, err := words(r)
		if err != nil {
			return err
		}
		or := func(key, otherwise string) string { return said.Get(key).Or(value.Str(otherwise)).Text() }
		return &domain.Refusal{Code: cmp.Or(node.Get("code").Str(), fallback.Code), Message: or("message", fallback.Message), Recovery: or("recovery", fallback.Recovery)}
	}
}

func (c *compiler) require(node *value.Value, scope *scope) (step, *scope) {
	if c.changed != nil {
		c.Add(node.Pos(), "this check comes after the change on line %d; guards run before any change, so move it up", c.File.Locate(c.changed.Pos()).Line)
	}
	test, refuse := c.condition(node.Get("require"), scope), c.refusing(node, scope)
	fallback := domain.Refuse("PRECONDITION_FAILED", "Change the input, or tell the person.", "this must hold: %s", whole(node.Get("require")).text)
	if len(c.calls) > 0 && node.Get("code") == nil {
		if guard, ok := strings.CutPrefix(c.calls[len(c.calls)-1], "guards."); ok {
			fallback.Code = strings.ToUpper(guard)
		}
	}
	return func(r *run) error {
		if holds, err := test.holds(r); holds || err != nil {
			return err
		}
		return refuse(r, fallback)
	}, scope
}

func (c *compiler) find(node *value.Value, scope *scope) (step, *scope) {
	name := node.Get("find").Str()
	within, record := c.collection(node, scope)
	refuse, after := c.refusing(node, scope), c.declare(scope, name, node.Get("find").Pos(), within.place != nil, record)
	wanted, id := c.condition(node.Get("where"), after), constant(nil)
	if node.Get("id") != nil {
		id = c.compile(whole(node.Get("id")), scope).value
		c.noteLookup(node)
	} else if node.Get("where") == nil {
		c.Add(node.Pos(), `find needs "id" or "where"`)
	}
	return func(r *run) error {
		v, path, err := within.open(r)
		if err != nil {
			return err
		}
		key, err := id(r)
		if err != nil {
			return err
		}
		for _, candidate := range candidates(v, key) {
			r.names = append(r.names, candidate.bind(r, name, path))
			if holds, err := wanted.holds(r); holds || err != nil {
				return err
			}
			r.names = r.names[:len(r.names)-1]
			if path != nil {
				r.records = r.records[:len(r.records)-1]
			}
		}
		if key == nil || wanted != nil && candidates(v, key) != nil {
			return refuse(r, domain.Refuse(domain.NotFound, "Check the input, or look it up first.", "no %s fits", name))
		}
		return refuse(r, domain.Missing(name, key.Text(), ids(v)))
	}, after
}

// candidates returns the records with an id: an object's under that key, or a list's with that "id". No id is all.
func candidates(collection, id *value.Value) (found []entry) {
	if id == nil {
		return entries(collection)
	} else if record := collection.Get(id.Text()); record != nil {
		return []entry{{id.Text(), record}}
	}
	for i, item := range collection.Items() {
		if item.Get("id").IsSet() && item.Get("id").Text() == id.Text() {
			found = append(found, entry{strconv.Itoa(i), item})
		}
	}
	return found
}

// ids lists a collection's ids as people count them: c2 before c10.
func ids(collection *value.Value) []string {
	all := collection.Keys()
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, item := range collection.Items() {
		all = append(all, item.Get("id").Text())
	}
	return all
}
