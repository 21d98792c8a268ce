package grade

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"toolpact/domain"
	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

func matcher(t testing.TB, spec string) *Matcher {
	t.Helper()
	problems := (&source.File{}).Problems()
	m := NewMatcher(value.MustParse(spec), problems)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return m
}

// leaf reads "a" (any call of a), "a1" (with n = 1) and "a?" (optional).
func leaf(t testing.TB, word string) *Node {
	word, optional := strings.CutSuffix(word, "?")
	n := &Node{Call: &Call{Tool: word[:1]}, Optional: optional}
	if len(word) > 1 {
		n.Call.Args = matcher(t, `{"n":`+word[1:]+"}")
	}
	return n
}

// nodes reads words, with [ ] for an ordered group and { } for an unordered one.
func nodes(t testing.TB, words *[]string) (list []*Node) {
	for len(*words) > 0 {
		word := (*words)[0]
		*words = (*words)[1:]
		switch word[0] {
		case ']', '}':
			return list
		case '[', '{':
			list = append(list, &Node{Unordered: word[0] == '{', Optional: len(word) > 1, Children: nodes(t, words)})
		default:
			list = append(list, leaf(t, word))
		}
	}
	return list
}

// ledger reads calls such as "a1 r0 b2!". The tool r is a read, and ! marks a failure.
func ledger(calls string) (entries []runs.Entry) {
	for i, word := range strings.Fields(calls) {
		word, failed := strings.CutSuffix(word, "!")
		args := value.MustParse(`{"n":` + word[1:] + "}")
		e := runs.Entry{Step: runs.Step{Tool: word[:1], Args: args}, Number: i + 1, Input: args, Read: word[0] == 'r'}
		if failed {
			e.Error = domain.Invalid("no")
		}
		entries = append(entries, e)
	}
	return entries
}

func grade(t testing.TB, plan, calls string, extra Extra) (*Expect, Grade) {
	words := strings.Fields(plan)
	x := &Expect{Calls: NewPlan(nodes(t, &words)), Extra: extra}
	g, err := x.Grade(Run{Ledger: ledger(calls)})
	if err != nil {
		t.Fatal(err)
	}
	return x, g
}

func failing(g Grade) string {
	var names []string
	for d, mark := range g.Marks {
		if mark.Status() == Fail {
			names = append(names, Dimension(d).String())
		}
	}
	return strings.Join(names, " ")
}

func TestEachMistakeIsChargedOnce(t *testing.T) {
	for _, c := range []struct{ plan, calls, want string }{
		{"a1 b1", "r0 a1 b1! b1", "executor"},
		{"a1 b1 c1", "a1 b2 c1", "parameters"},
		{"a1 b1 c1", "a1 c1 b1", "order"},
		{"a1 b1", "a1 b1 b1", "prohibited"},
		{"a1 b1", "a1", "selection parameters"},
		{"a b a", "b1 a1", "selection parameters"},
		{"a? a", "a1", ""},
		{"{ a b? } c", "a1 c1", ""},
		{"{ a a1 }", "a1 a2", ""},
		{"a? b", "b1 a1", "order"},
		{"[? a b ] c", "a1 c1", "prohibited"},
		{"{ [ a b ] [ c d ] }", "c1 d1 a1 b1", ""},
		{"{ [ a b ] [ c d ] }", "a1 c1 b1 d1", "order"},
	} {
		if _, g := grade(t, c.plan, c.calls, ExtraReads); failing(g) != c.want {
			t.Errorf("%s on %s fails %q, want %q", c.plan, c.calls, failing(g), c.want)
		}
	}
}

// lays is the definition of a pass, by brute force: it calls then with each place where n can end.
func lays(n *Node, p *pairer, start int, then func(end int) bool) bool {
	if n.Optional && then(start) {
		return true
	}
	if n.Call == nil {
		return laysAll(n.Children, n.Unordered, p, start, then)
	}
	for call := start; call < len(p.calls); call++ {
		if n.Call.Fits(p.calls[call]) && then(call+1) {
			return true
		} else if p.mustPair[call] {
			break
		}
	}
	return false
}

func laysAll(children []*Node, unordered bool, p *pairer, start int, then func(int) bool) bool {
	for i, child := range children {
		rest := slices.Delete(slices.Clone(children), i, i+1)
		if (i == 0 || unordered) && lays(child, p, start, func(end int) bool { return laysAll(rest, unordered, p, end, then) }) {
			return true
		}
	}
	return len(children) == 0 && then(start)
}

// randomPlan returns a plan and the calls of one way through it.
func randomPlan(r *rand.Rand, depth int, shuffle bool) (plan string, calls []string) {
	var parts [][]string
	for range 1 + r.IntN(3) {
		optional := []string{"", "", "", "?"}[r.IntN(4)]
		var part []string
		if kind := r.IntN(5); depth > 0 && kind < 2 {
			var inner string
			inner, part = randomPlan(r, depth-1, kind == 1)
			plan += fmt.Sprintf(" %c%s%s %c", "[{"[kind], optional, inner, "]}"[kind])
		} else {
			part = []string{fmt.Sprintf("%c%d", "abr"[r.IntN(3)], r.IntN(2))}
			plan += " " + part[0][:1+r.IntN(2)] + optional
		}
		if optional == "" || r.IntN(2) == 0 {
			parts = append(parts, part)
		}
	}
	if shuffle {
		r.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
	return plan, slices.Concat(parts...)
}

func checkAgainstBruteForce(t *testing.T, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 2))
	plan, calls := randomPlan(r, 2, false)
	for range r.IntN(3) {
		switch i, j := r.IntN(len(calls)+1), r.IntN(len(calls)+1); {
		case max(i, j) == len(calls):
			calls = slices.Insert(calls, min(i, j), []string{"r0", "a1", "b0!"}[r.IntN(3)])
		case i == j:
			calls = slices.Delete(calls, i, i+1)
		default:
			calls[i], calls[j] = calls[j], calls[i]
		}
	}
	extra := []Extra{NoExtra, ExtraReads, AnyExtra}[r.IntN(3)]
	x, g := grade(t, plan, strings.Join(calls, " "), extra)
	entries := ledger(strings.Join(calls, " "))
	var made []*runs.Entry
	for i := range entries {
		made = append(made, &entries[i])
	}
	p := newPairer(x.Calls, extra, made)
	want := lays(x.Calls.root, p, 0, func(end int) bool { return !slices.Contains(p.mustPair[end:], true) })
	if got := failing(g) == "" || failing(g) == "executor"; got != want {
		t.Fatalf("seed %d: %s on %v with extra %s fails %q; a pass exists: %t", seed, plan, calls, extra, failing(g), want)
	}
}

func TestVerdictsAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(30_000) {
		checkAgainstBruteForce(t, seed)
	}
}

func FuzzVerdictsAgreeWithBruteForce(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkAgainstBruteForce)
}

// largeRuns would each take years by trying permutations.
func largeRuns() (runs []struct{ name, plan, calls, want string }) {
	var groups, alike, reversed, leaves, many []string
	for i := range 15 {
		groups = append(groups, fmt.Sprintf("[ r%d r%d ]", i, i+100))
		alike = append(alike, fmt.Sprintf("[ r r%d ]", i))
		reversed = append(reversed, fmt.Sprintf("r%d r%d", 14-i, 114-i))
	}
	for i := range 200 {
		leaves, many = append(leaves, fmt.Sprint("a", i)), append(many, fmt.Sprint("a", 199-i))
	}
	add := func(name string, plan []string, calls, want string) {
		runs = append(runs, struct{ name, plan, calls, want string }{name, "{ " + strings.Join(plan, " ") + " }", calls, want})
	}
	backwards := strings.Join(reversed, " ")
	add("15 groups", groups, backwards, "")
	add("15 groups, two interleaved", groups, strings.Replace(backwards, "r107 r6", "r6 r107", 1), "order")
	add("15 groups, each six times", groups, strings.Repeat(backwards+" ", 6), "")
	add("15 overlapping groups", alike, "r0 "+strings.Repeat(backwards+" ", 3), "")
	add("15 overlapping groups, one short", append(alike, "[ b1 b2 ]"), "b2 b1 "+strings.Repeat(backwards+" ", 6), "order")
	add("200 leaves", leaves, strings.Join(many, " "), "")
	add("200 leaves and a group", append(leaves, "[ b1 b2 ]"), "b1 b2 "+strings.Join(many, " "), "")
	add("200 in order, reversed", []string{"[", strings.Join(leaves, " "), "]"}, strings.Join(many, " "), "order")
	return runs
}

func TestLargeRuns(t *testing.T) {
	for _, c := range largeRuns() {
		if _, g := grade(t, c.plan, c.calls, ExtraReads); failing(g) != c.want {
			t.Errorf("%s: fails %q, want %q", c.name, failing(g), c.want)
		}
	}
}

func BenchmarkLargeRuns(b *testing.B) {
	for _, c := range largeRuns() {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				grade(b, c.plan, c.calls, ExtraReads)
			}
		})
	}
}

func TestPassK(t *testing.T) {
	got := PassK([]Trials{{Runs: 4, Passed: 2}, {Runs: 3, Passed: 3}})
	if want := "[0.750 0.583 0.500]"; fmt.Sprintf("%.3f", got) != want {
		t.Errorf("got %.3f, want %s", got, want)
	}
}
