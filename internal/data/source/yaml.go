package source

import (
	"errors"
	"io"
	"math"
	"math/big"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// maxAliased bounds how many values aliases may add, for each is walked by later stages.
const maxAliased = 2_000_000

// yamlReader converts yaml.Nodes. Decoding them with the library would turn
// dates into times and take quadratic time on large maps.
type yamlReader struct {
	file     *File
	problems *Problems
	builder  value.Builder
	anchored map[*yaml.Node]converted
	size     int // values so far, with aliases expanded
	aliased  int
	deepest  int
}

type converted struct {
	value        *value.Value
	size, height int
}

func parseYAML(f *File, problems *Problems) *value.Value {
	r := yamlReader{file: f, problems: problems, anchored: map[*yaml.Node]converted{}}
	if strings.ContainsAny(f.Text, "\u0085\u2028\u2029") {
		// The library ends a line at these, and no editor does.
		problems.Add(value.Pos(strings.IndexAny(f.Text, "\u0085\u2028\u2029")+1),
			`an invisible line separator, which YAML readers treat differently; remove it, or write it as an escape such as "\u2028"`)
		return nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(f.Text))
	var root *value.Value
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			if root == nil {
				problems.Add(0, "the file holds only comments")
			}
			return root
		case err != nil:
			r.syntaxError(err)
			return nil
		case document.Content[0].Tag == "!!null" && document.Content[0].Value == "":
		case root != nil:
			problems.Add(r.pos(&document), "a second YAML document starts here; put it in a file of its own")
			return nil
		default:
			root = r.convert(document.Content[0], 0)
		}
	}
}

var parserError = text.Regexp(`^did not find expected (?:key|node content|'-' indicator|<document start>)`)

func (r *yamlReader) syntaxError(err error) {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if where, rest, ok := strings.Cut(message, ": "); ok && strings.HasPrefix(where, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(where, "line "))
		message = rest
	}
	// The library gives no line where that would be the first.
	switch near := r.file.Line(max(line-1, 1)) + r.file.Line(max(line, 1)); {
	case strings.HasPrefix(r.file.Line(max(line, 1)), "```"):
		line, message = max(line, 1), "a markdown fence; remove it"
	case strings.Contains(near, ":\u00a0") || strings.Contains(near, "-\u00a0"):
		message += "; this line or the last has a no-break space (U+00A0) where YAML needs a plain one"
	case strings.Contains(message, "cannot start any token"):
		line, message = max(line, 1), message+"; indent with spaces, not tabs, and quote text that starts with @, % or `"
	case strings.Contains(message, "exceeded max depth"):
		message = value.ErrTooDeep.Error()
	case strings.Contains(message, "mapping values are not allowed"):
		line, message = max(line, 1), message+`; check the indentation, and quote text that holds ": "`
	case strings.Contains(message, "did not find expected ','"):
		// The library counts lines from 0 in its parser's errors, and from 1 in its scanner's.
		line, message = line+1, message+"; inside [...] or {...}, quote text that holds ? [ ] { or }"
	case parserError().MatchString(message):
		line, message = r.faultyLine(line+1, err), message+"; check the indentation and quotes of this line, and of the one above"
	}
	r.problems.list = append(r.problems.list, Problem{Location{File: r.file.Path, Line: line}, "invalid YAML: " + message})
}

// faultyLine finds the line of an error that the library puts at the start of its block: the first up to which the file has that error.
func (r *yamlReader) faultyLine(blockStart int, fault error) int {
	const largestSearched = 1 << 20 // as each guess is parsed
	if len(r.file.Text) > largestSearched {
		return blockStart
	}
	later := r.file.Locate(value.Pos(len(r.file.Text))).Line - blockStart
	return blockStart + sort.Search(later, func(i int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(r.file.Text[:r.file.PosAt(blockStart+i+1, 1)-1]))
		var err error
		for err == nil {
			err = decoder.Decode(new(yaml.Node))
		}
		return err.Error() == fault.Error()
	})
}

func (r *yamlReader) pos(n *yaml.Node) value.Pos { return r.file.PosAt(n.Line, n.Column) }

func (r *yamlReader) convert(n *yaml.Node, depth int) *value.Value {
	if n.Kind == yaml.AliasNode {
		return r.alias(n, depth)
	}
	if depth > value.MaxDepth {
		r.problems.Add(r.pos(n), "%v", value.ErrTooDeep)
		return value.Nil
	}
	sizeBefore, deepestBefore := r.size, r.deepest
	r.size, r.deepest = r.size+1, depth
	var v *value.Value
	switch n.Kind {
	case yaml.MappingNode:
		v = r.mapping(n, depth+1)
	case yaml.SequenceNode:
		items := make([]*value.Value, len(n.Content))
		for i, item := range n.Content {
			items[i], n.Content[i] = r.convert(item, depth+1), nil // the nodes take three times the memory
		}
		v = r.builder.Array(items, r.pos(n))
	default:
		v = r.scalar(n)
	}
	if n.Anchor != "" {
		r.anchored[n] = converted{v, r.size - sizeBefore, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepestBefore)
	return v
}

func (r *yamlReader) alias(n *yaml.Node, depth int) *value.Value {
	target, done := r.anchored[n.Alias]
	switch {
	case r.aliased > maxAliased:
	case n.Alias.Kind == yaml.ScalarNode:
		return r.scalar(n.Alias)
	case !done:
		r.problems.Add(r.pos(n), "the alias *%s is inside the value that it names; JSON cannot hold a loop", n.Value)
	case depth+target.height > value.MaxDepth:
		r.problems.Add(r.pos(n), "%v", value.ErrTooDeep)
	default:
		r.size, r.aliased, r.deepest = r.size+target.size, r.aliased+target.size, max(r.deepest, depth+target.height)
		if r.aliased > maxAliased {
			r.problems.Add(r.pos(n), "aliases expand to more than %d values; use fewer", maxAliased)
		}
		return target.value
	}
	return value.EmptyObject
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) *value.Value {
	members := make([]value.Member, 0, len(n.Content)/2)
	var merged []value.Member
	for i := 0; i < len(n.Content); i += 2 {
		key, child := n.Content[i], r.convert(n.Content[i+1], depth)
		pos := r.pos(key)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			r.problems.Add(pos, "a key must be text; put this in quotes")
		case key.Tag == "!!merge":
			for _, base := range child.AsList() {
				if base.Kind() != value.Object {
					r.problems.Add(pos, "<< merges objects, not %s", base.Kind().Noun())
				}
				merged = append(merged, base.Members()...)
			}
		default:
			members = append(members, value.Member{Key: key.Value, Value: child, KeyPos: pos})
		}
	}
	v, repeated := r.builder.Object(members, r.pos(n))
	for _, m := range repeated {
		r.problems.Add(m.KeyPos, "%v", value.RepeatedKey(m))
	}
	if merged != nil {
		v, _ = r.builder.Object(append(members, merged...), r.pos(n)) // the first of each key wins
	}
	return v
}

// coreNumber is a number of YAML 1.2. The library also takes 1_000 and reads 010 as 8.
var coreNumber = text.Regexp(`^(?:0x[0-9a-fA-F]+|0o[0-7]+|[-+]?(?:\.[0-9]+|(?:0|[1-9][0-9]*)(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)$`)

func (r *yamlReader) scalar(n *yaml.Node) *value.Value {
	kind, spelling, pos := value.String, n.Value, r.pos(n)
	tag := n.ShortTag()
	if strings.HasPrefix(r.file.Text[min(max(int(pos)-1, 0), len(r.file.Text)):], "! ") {
		tag = "!" // the library drops it, and with it the "not" of an expression
	}
	switch tag {
	case "!!null":
		kind, spelling = value.Null, "null"
	case "!!bool":
		kind, spelling = value.Bool, strconv.FormatBool(strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		// Anything else, such as the postcode 02134, stays text.
		if !coreNumber().MatchString(spelling) {
			break
		}
		kind, spelling = value.Number, jsonNumber(spelling)
		if err := value.CheckNumber(spelling); err != nil {
			r.problems.Add(pos, "%v", err)
		}
	case "!!str", "!!timestamp", "!!merge":
	default:
		r.problems.Add(pos, "the YAML tag %s is not supported; if this is text, put it in quotes", tag)
	}
	return r.builder.Scalar(kind, spelling, pos)
}

func jsonNumber(spelling string) string {
	if whole, ok := new(big.Int).SetString(spelling, 0); ok {
		return whole.String()
	}
	if f, err := strconv.ParseFloat(spelling, 64); err == nil && !math.IsInf(f, 0) {
		return value.Float(f).String()
	}
	return spelling
}
