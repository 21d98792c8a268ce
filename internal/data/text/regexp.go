package text

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression of the program's on first use. Most commands never reach it, and would only start more slowly.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
