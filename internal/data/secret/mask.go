package secret

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"strings"
)

// Mask returns finished output without the secrets, however its format has escaped or clipped them.
func (s Set) Mask(output string) string {
	if len(s) == 0 {
		return output
	}
	var masked strings.Builder
	for output != "" {
		size, name := 0, ""
		for _, secret := range s {
			if n := spelt(output, secret.Text()); n > size {
				size, name = n, maskOf(secret.Text())
			}
		}
		if size == 0 {
			size, name = 1, output[:1]
		}
		masked.WriteString(name)
		output = output[size:]
	}
	return masked.String()
}

// maskOf gives digits for digits, which may stand in JSON as a number.
func maskOf(secret string) string {
	if strings.Trim(secret, "0123456789.") == "" {
		return strings.Repeat("9", len(secret))
	}
	return Hidden
}

// spelt returns how many bytes at the start of output spell the secret, or 0.
func spelt(output, secret string) int {
	if secret == "" || output[0] != secret[0] {
		return 0
	}
	rest := output
	for i, r := range secret {
		after, found := cutRune(rest, r)
		if !found && i >= ShortestInProse && strings.HasPrefix(rest, "…") {
			break
		} else if !found {
			return 0
		}
		rest = after
	}
	return len(output) - len(rest)
}

// cutRune takes r from the start of text, as JSON, XML, Markdown or a URL would write it.
func cutRune(text string, r rune) (after string, found bool) {
	plain := string(r)
	if r != '\\' {
		text = strings.TrimLeft(text, `\`)
	}
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return strings.CutPrefix(text, plain)
	}
	for _, spelling := range []string{html.EscapeString(plain), fmt.Sprintf("u%04x", r), fmt.Sprintf("%%%02X", r), plain} {
		if after, found = strings.CutPrefix(text, spelling); found {
			break
		}
	}
	return after, found
}

// Masking returns fill with Mask applied to each line that it writes.
func (s Set) Masking(fill func(io.Writer) error) func(io.Writer) error {
	if len(s) == 0 {
		return fill
	}
	return func(w io.Writer) error {
		lines := &maskedLines{secrets: s, to: w}
		if err := fill(lines); err != nil {
			return err
		}
		return lines.flush(lines.held.Len())
	}
}

type maskedLines struct {
	secrets Set
	to      io.Writer
	held    bytes.Buffer
}

func (m *maskedLines) Write(p []byte) (int, error) {
	m.held.Write(p)
	if i := bytes.LastIndexByte(p, '\n'); i >= 0 {
		return len(p), m.flush(m.held.Len() - len(p) + i + 1)
	}
	return len(p), nil
}

func (m *maskedLines) flush(size int) error {
	_, err := io.WriteString(m.to, m.secrets.Mask(string(m.held.Next(size))))
	return err
}
