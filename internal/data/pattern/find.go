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
	Undecided        // what is not regular in a pattern was in the way, or the search grew too large
)

const maxStates = 30_000

// Find returns a shortest string that fits q, preferring letters and digits.
// It searches the product of the patterns' automata, breadth first.
func Find(q Query) (found string, answer Answer) {
	answer = Undecided // stands if a pattern runs away
	defer Recover(new(error))
	var machines []*syntax.Prog
	var all []automata
	for _, p := range slices.Concat(q.Match, q.Avoid) {
		a := p.automata()
		all, machines = append(all, a), slices.Concat(machines, a.must, a.mustNot)
	}
	alphabet := alphabetOf(machines)
	queue := []*searchState{{threads: make([][]uint32, len(machines)), last: -1}}
	seen, failing := map[string]bool{}, None
	for ; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		mayFit, isHopeless := state.judge(machines, all, len(q.Match))
		if mayFit && state.length >= q.MinLength {
			if q.Fits(state.spell()) {
				return state.spell(), Found
			}
			failing = Undecided // another string that leads here may fit
		}
		if state.length == q.MaxLength || isHopeless {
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
	return "", failing
}

// Fits reports whether s has the patterns to match, and none of those to avoid.
func (q Query) Fits(s string) bool {
	return !slices.ContainsFunc(q.Match, func(p *Pattern) bool { return !p.MatchString(s) }) &&
		!slices.ContainsFunc(q.Avoid, func(p *Pattern) bool { return p.MatchString(s) })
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

// judge reports whether the string may fit as it is, and whether no longer one can. The first patterns are wanted, and the others avoided.
func (s *searchState) judge(machines []*syntax.Prog, patterns []automata, wanted int) (mayFit, isHopeless bool) {
	next := 0
	mayFit = true
	for i, a := range patterns {
		holds := true
		for j := range len(a.must) + len(a.mustNot) {
			machine, threads, isNeeded := machines[next], s.threads[next], j < len(a.must)
			holds = holds && slices.Equal(advance(machine, threads, s.last, -1), matched) == isNeeded
			isDead := s.length > 0 && len(threads) == 0 && machine.StartCond()&syntax.EmptyBeginText != 0
			isHopeless = isHopeless || i < wanted && isNeeded && isDead
			next++
		}
		mayFit = mayFit && (holds == (i < wanted) || holds && a.isWider)
	}
	return mayFit, isHopeless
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
