package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/lint"
)

// GitHub refuses a run with more results than this, and a description that is longer.
const (
	mostSARIFResults = 25_000
	longestSARIFText = 1024
)

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifResult struct {
	RuleID       string          `json:"ruleId"`
	RuleIndex    int             `json:"ruleIndex"`
	Level        string          `json:"level"`
	Message      sarifText       `json:"message"`
	Locations    []sarifLocation `json:"locations"`
	Fingerprints struct {
		Primary string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

func writeSARIF(w io.Writer, v View, opts Options) error {
	levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Info: "note"}
	// A SARIF message gives meaning to braces, and to brackets around a link.
	literal := strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	run.Tool.Driver.Name = "toolpact"
	places, seen := sarifPlaces{}, map[string]int{}
	for _, a := range gravest(v.annotations(opts.Verbose), mostSARIFResults) {
		rules := &run.Tool.Driver.Rules
		index := slices.IndexFunc(*rules, func(rule sarifRule) bool { return rule.ID == a.rule })
		if index < 0 {
			index, *rules = len(*rules), append(*rules, describeRule(a))
		}
		if source.IsAddress(a.File) {
			a.message += " (at " + a.Location.String() + ")"
		}
		result := sarifResult{RuleID: a.rule, RuleIndex: index, Level: levels[a.severity], Message: sarifText{literal.Replace(text.Printable(a.message))}}
		result.Locations = []sarifLocation{places.locate(a.Location)}
		// It leaves out the line, so that an alert follows its finding through other edits.
		identity := value.Str(a.rule + " " + result.Locations[0].Physical.Artifact.URI + " " + a.message).Digest()[:16]
		seen[identity]++
		result.Fingerprints.Primary = fmt.Sprintf("%s:%d", identity, seen[identity])
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func gravest(all []annotation, most int) []annotation {
	if len(all) <= most {
		return all
	}
	order := []lint.Severity{lint.Error, lint.Warning, lint.Info}
	slices.SortStableFunc(all, func(a, b annotation) int { return slices.Index(order, a.severity) - slices.Index(order, b.severity) })
	return all[:most]
}

func describeRule(a annotation) sarifRule {
	full, help := a.summary, a.summary+" toolpact check shows it in full."
	if rule, err := lint.Find(a.rule); err == nil {
		full = prose(rule.Summary + " " + rule.Reason)
		help = full + " toolpact explain " + rule.ID + " shows an example."
	}
	return sarifRule{a.rule, sarifText{a.summary}, sarifText{text.Clip(full, longestSARIFText)}, sarifText{help}}
}

// sarifPlaces holds each file that a result is in, by its path.
type sarifPlaces map[string]artifact

type artifact struct {
	uri  string
	file *source.File
}

// locate gives a place its end. GitHub takes only files, so a place on a site is put at the top of the project's settings.
func (p sarifPlaces) locate(at source.Location) (l sarifLocation) {
	if source.IsAddress(at.File) || at.File == "" {
		at = source.Location{File: config.FileName}
	}
	if _, known := p[at.File]; !known {
		p[at.File] = artifactAt(at.File)
	}
	line, column := max(at.Line, 1), max(at.Column, 1)
	_, rest := p[at.File].file.Excerpt(p[at.File].file.PosAt(line, column))
	l.Physical.Artifact.URI, l.Physical.Region = p[at.File].uri, sarifRegion{line, column, line, column + max(tokenLength(rest), 1)}
	return l
}

func artifactAt(path string) artifact {
	if path == config.FileName {
		path = cmp.Or(config.Find(), path)
	}
	file := &source.File{}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		file.Text, _ = source.ReadText(source.Disk{}, path) // without its text, each range is one character
	}
	return artifact{fileURI(path), file}
}

// tokenLength returns how many characters the key or value at the start of a line's rest has.
func tokenLength(rest string) int {
	end := len(rest)
	if quote := rest[:min(1, len(rest))]; quote == `"` || quote == "'" {
		if i := strings.Index(rest[1:], quote); i >= 0 {
			end = i + 2
		}
	} else {
		for _, stop := range []string{": ", " #", ", "} {
			if i := strings.Index(rest[:end], stop); i > 0 {
				end = i
			}
		}
	}
	return utf8.RuneCountInString(strings.TrimSuffix(rest[:end], "…"))
}

// fileURI is relative to the top of the file's repository, which is how GitHub reads it.
func fileURI(path string) string {
	absolute, _ := filepath.Abs(path)
	for folder := filepath.Dir(absolute); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			path, _ = filepath.Rel(folder, absolute)
			break
		}
	}
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
