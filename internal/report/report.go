// Package report renders results. Each kind of result describes itself once,
// as a View, and each format renders any View.
package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/internal/data/text"
)

// View is a result in the forms that formats need.
type View struct {
	json func(io.Writer) error
	// describe writes the result for people.
	describe func(*Doc)
	// text, if set, stands for describe on a terminal, for a result that is itself a file.
	text func() string
	// isPage is set for a result that is worth a page of its own.
	isPage bool
	// annotations and tests are nil where a result has no such form.
	annotations func(verbose bool) []annotation
	tests       func() []testSuite
}

// Options are a reader's wishes.
type Options struct {
	Verbose bool
	Colour  bool
}

type format struct {
	name  string
	fits  func(View) bool
	write func(io.Writer, View, Options) error
}

func always(View) bool           { return true }
func hasAnnotations(v View) bool { return v.annotations != nil }

// To add a format, list it here.
var formats = []format{
	{"text", always, writeText},
	{"json", always, func(w io.Writer, v View, _ Options) error { return v.json(w) }},
	{"markdown", always, writeMarkdown},
	{"html", func(v View) bool { return v.isPage }, writeHTML},
	{"sarif", hasAnnotations, writeSARIF},
	{"github", hasAnnotations, writeGitHub},
	{"junit", func(v View) bool { return v.tests != nil }, writeJUnit},
}

// Formats returns the formats that v can be written in.
func (v View) Formats() (names []string) {
	for _, f := range formats {
		if f.fits(v) {
			names = append(names, f.name)
		}
	}
	return names
}

// CheckFormat refuses a format that v cannot be written in.
func (v View) CheckFormat(name string) error {
	if !slices.Contains(v.Formats(), name) {
		return fmt.Errorf("unknown format %q; %s", name, text.Suggest(name, v.Formats()))
	}
	return nil
}

// Write renders v in the named format.
func (v View) Write(w io.Writer, name string, opts Options) error {
	if err := v.CheckFormat(name); err != nil {
		return err
	}
	return formats[slices.IndexFunc(formats, func(f format) bool { return f.name == name })].write(w, v, opts)
}

// formatVersion changes when a key of a JSON report changes its meaning or goes.
const formatVersion = 1

func asJSON[T any](body *T) func(io.Writer) error {
	return func(w io.Writer) error {
		return writeJSON(w, struct {
			FormatVersion int `json:"formatVersion"`
			Body          *T  `json:",embed"` //nolint:staticcheck // json/v2 has this option
		}{formatVersion, body})
	}
}

func writeJSON[T any](w io.Writer, document T) error {
	enc := jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return json.MarshalEncode(enc, document, json.Deterministic(true))
}
