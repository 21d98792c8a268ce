package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Query describes a wanted string.
type Query struct {
	Match, Avoid []*Pattern
	MinLength    int
	MaxLength    int // negative for no limit
}

// Answer says how a search ended.
type Answer int

// The answers.
const (
	Found     Answer = iota
	None             // proved: no such string exists
	Undecided        // a pattern is not regular, or the search grew too large
)

const maxStates = 30_000

// Find returns a shortest string that fits q, preferring letters and digits.
// It searches the product of the patterns' automata, breadth first.
func Find(q Query) (string, Answer) {
	var machines []*syntax.Prog
	for _, p := range slices.Concat(q.Match, q.Avoid) {
		machine := p.machine()
		if machine == nil {
			return "", Undecided
		}
		machines = append(machines, machine)
	}
	alphabet := alphabetOf(machines)
	queue := []*searchState{{threads: make([][]uint32, len(machines)), last: -1}}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		if state.length >= q.MinLength && state.accepted(machines, len(q.Match)) {
			return state.spell(), Found
		}
		if state.length == q.MaxLength {
			continue
		}
		for _, r := range alphabet {
			next := state.after(machines, r)
			if key := next.key(q.MinLength); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
		if len(seen) > maxStates {
			return "", Undecided
		}
	}
	return "", None
}

func (p *Pattern) machine() *syntax.Prog {
	linear := p.linear()
	if linear == nil {
		return nil
	}
	tree, err := syntax.Parse(linear.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	machine, _ := syntax.Compile(tree.Simplify()) // it has compiled once already
	return machine
}

// searchState is where every automaton stands after reading a string.
type searchState struct {
	threads [][]uint32 // for each automaton, its live instructions, or matched
	last    rune
	length  int
	parent  *searchState
}

// matched stands for the threads of an automaton whose pattern has been found.
var matched = []uint32{^uint32(0)}

func (s *searchState) after(machines []*syntax.Prog, r rune) *searchState {
	next := &searchState{make([][]uint32, len(machines)), r, s.length + 1, s}
	for i, machine := range machines {
		next.threads[i] = advance(machine, s.threads[i], s.last, r)
	}
	return next
}

func (s *searchState) accepted(machines []*syntax.Prog, wanted int) bool {
	for i, machine := range machines {
		if slices.Equal(advance(machine, s.threads[i], s.last, -1), matched) != (i < wanted) {
			return false
		}
	}
	return true
}

func (s *searchState) key(minLength int) string {
	key := binary.AppendUvarint(nil, uint64(min(s.length, minLength)))
	if syntax.IsWordChar(s.last) {
		key = append(key, 'w')
	}
	for _, threads := range s.threads {
		key = binary.AppendUvarint(key, uint64(len(threads)))
		for _, pc := range threads {
			key = binary.LittleEndian.AppendUint32(key, pc)
		}
	}
	return string(key)
}

func (s *searchState) spell() string {
	runes := make([]rune, s.length)
	for ; s.parent != nil; s = s.parent {
		runes[s.length-1] = s.last
	}
	return string(runes)
}

// advance steps an automaton over r, which is -1 at the end of the text. A new
// thread starts at every position, because patterns are not anchored.
func advance(machine *syntax.Prog, threads []uint32, last, r rune) []uint32 {
	if slices.Equal(threads, matched) {
		return matched
	}
	var next []uint32
	visited := make([]bool, len(machine.Inst))
	for pending := append(slices.Clone(threads), uint32(machine.Start)); len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if visited[pc] {
			continue
		}
		visited[pc] = true
		switch inst := &machine.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^syntax.EmptyOpContext(last, r) == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			if r >= 0 && inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}

// alphabetOf returns one character of each class that the automata cannot tell apart, plain ones first.
func alphabetOf(machines []*syntax.Prog) []rune {
	candidates := []rune("abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_. ")
	var classes []*syntax.Inst
	var edges []rune
	for _, machine := range machines {
		for i := range machine.Inst {
			inst := &machine.Inst[i]
			if len(inst.Rune) == 0 || slices.ContainsFunc(classes, func(c *syntax.Inst) bool { return c.Arg == inst.Arg && slices.Equal(c.Rune, inst.Rune) }) {
				continue
			}
			classes = append(classes, inst)
			for _, r := range inst.Rune {
				edges = append(edges, r-1, r, r+1, unicode.SimpleFold(r))
			}
		}
	}
	slices.Sort(edges)
	printable, _ := slices.BinarySearch(edges, '!')
	var alphabet []rune
	seen := map[string]bool{}
	for _, r := range slices.Concat(candidates, edges[printable:], edges[:printable]) {
		if r < 0 || r > unicode.MaxRune || unicode.Is(unicode.Cs, r) {
			continue
		}
		var signature strings.Builder
		if syntax.IsWordChar(r) {
			signature.WriteByte('w')
		}
		for i, class := range classes {
			if class.MatchRune(r) {
				signature.WriteRune(rune(i) + 'x')
			}
		}
		if !seen[signature.String()] {
			seen[signature.String()], alphabet = true, append(alphabet, r)
		}
	}
	return alphabet
}
