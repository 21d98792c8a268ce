package transcript

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolpact/internal/data/text"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/runs"
)

func plain(words string) string { return strings.Join(strings.Fields(words), " ") }

// pair gives a run that has no case the one whose prompt the user said: just that, or else among other words.
func pair(run *runs.Run, c *collector, opts Options) (err error) {
	var all []*cases.Case
	if run.Case != "" {
		return nil
	} else if opts.Cases != nil {
		all, err = opts.Cases()
	}
	if err != nil {
		return err
	} else if all == nil {
		return errors.New("the transcript does not say which case it is of; pass --case ID, or --cases to pair it by its prompt")
	}
	for _, known := range all {
		if c.sample != "" && known.ID == c.sample {
			run.Case = known.ID
			return nil
		}
	}
	found, isExact := withPrompt(run.Turns, all)
	var ids []string
	for _, known := range found {
		ids = append(ids, known.ID)
	}
	switch {
	case len(found) == 1 && isExact:
		run.Case, run.Digests.Prompt = found[0].ID, found[0].Digest()
	case len(found) == 1:
		run.Case = found[0].ID
	case found != nil:
		return fmt.Errorf("the transcript has the prompts of the cases %s; pass --case ID", text.List(ids))
	case len(run.Turns) == 0 || run.Turns[0].By != byUser:
		return errors.New("the transcript holds no prompt to pair it by; pass --case ID")
	default:
		return fmt.Errorf("no case has the prompt %q; pass --case ID", text.Clip(plain(run.Turns[0].Text), 80))
	}
	return nil
}

// withPrompt returns the cases that fit the user's earliest turn that any does.
func withPrompt(turns []runs.Turn, all []*cases.Case) (found []*cases.Case, isExact bool) {
	for _, turn := range turns {
		var exact []*cases.Case
		said := plain(turn.Text)
		for _, known := range all {
			if prompt := plain(known.Prompt); turn.By == byUser && prompt == said {
				exact = append(exact, known)
			} else if turn.By == byUser && prompt != "" && holdsWhole(said, prompt) {
				found = append(found, known)
			}
		}
		if exact != nil {
			return exact, true
		} else if found != nil {
			break
		}
	}
	return found, false
}

// holdsWhole reports whether a prompt stands in a text, and not as a part of longer words.
func holdsWhole(said, prompt string) bool {
	before, after, isThere := strings.Cut(said, prompt)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return isThere && !unicode.In(last, unicode.Latin, unicode.Digit) && !unicode.In(next, unicode.Latin, unicode.Digit)
}
