package pattern

import (
	"regexp/syntax"
	"strings"
)

// automata stand for a pattern in a search. It is found in a text if each of must is, and none of mustNot.
type automata struct {
	must, mustNot []*syntax.Prog
	// isWider is set where they take more than the pattern does, since a part of it is not regular.
	isWider bool
}

// automataOf keeps the meaning of lookaheads that stand at the very start, as in rules for passwords, and leaves other lookarounds out.
func automataOf(source string) (a automata) {
	if machine := machineOf(source); machine != nil {
		return automata{must: []*syntax.Prog{machine}}
	}
	add := func(list *[]*syntax.Prog, part string) {
		if machine := machineOf(part); machine != nil {
			*list = append(*list, machine)
		} else {
			a.isWider = true
		}
	}
	if rest, isAnchored := strings.CutPrefix(source, "^"); isAnchored && !hasAlternatives(source) {
		for strings.HasPrefix(rest, "(?=") || strings.HasPrefix(rest, "(?!") {
			end, list := groupLength(rest), &a.must
			if isRepeated(rest[end:]) {
				break
			} else if rest[2] == '!' {
				list = &a.mustNot
			}
			add(list, "^(?:"+rest[3:end])
			rest = rest[end:]
		}
		source = "^" + rest
	}
	regular := withoutLookarounds(source)
	a.isWider = a.isWider || regular != source
	add(&a.must, regular)
	return a
}

func machineOf(source string) *syntax.Prog {
	translated, ok := toGo(source)
	tree, err := syntax.Parse(translated, syntax.Perl)
	if !ok || err != nil {
		return nil
	}
	machine, _ := syntax.Compile(tree.Simplify()) // it fails on no tree that parsed
	return machine
}

func isRepeated(after string) bool {
	return after != "" && strings.ContainsRune("*+?{", rune(after[0]))
}

// groupLength returns the length of the group that starts a part of a valid pattern.
func groupLength(source string) int {
	depth := 0
	for t := range tokens(source) {
		if depth += t.nesting(); depth == 0 {
			return len(source) - len(t.rest) + 1
		}
	}
	return len(source)
}

func (t token) nesting() int {
	switch {
	case t.text == "(" && !t.inClass:
		return 1
	case t.text == ")" && !t.inClass:
		return -1
	}
	return 0
}

// hasAlternatives reports whether a | stands outside every group.
func hasAlternatives(source string) bool {
	depth := 0
	for t := range tokens(source) {
		if depth += t.nesting(); depth == 0 && t.text == "|" && !t.inClass {
			return true
		}
	}
	return false
}

func withoutLookarounds(source string) string {
	var out strings.Builder
	resume := len(source)
	for t := range tokens(source) {
		isLookaround := !t.inClass && (strings.HasPrefix(t.rest, "(?=") || strings.HasPrefix(t.rest, "(?!") ||
			strings.HasPrefix(t.rest, "(?<=") || strings.HasPrefix(t.rest, "(?<!"))
		switch {
		case len(t.rest) > resume:
		case isLookaround:
			out.WriteString("(?:)")
			resume = len(t.rest) - groupLength(t.rest)
		default:
			out.WriteString(t.text)
		}
	}
	return out.String()
}
