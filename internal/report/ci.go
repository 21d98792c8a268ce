package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/lint"
)

// annotation is a remark on a place in a file, for code review tools.
type annotation struct {
	rule, summary string
	severity      lint.Severity
	message       string
	source.Location
}

func writeGitHub(w io.Writer, v View, opts Options) error {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	commands := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Info: "notice"}
	for _, a := range v.annotations(opts.Verbose) {
		_, err := fmt.Fprintf(w, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", commands[a.severity],
			property.Replace(text.Printable(filepath.ToSlash(a.File))), max(a.Line, 1), max(a.Column, 1), a.rule, data.Replace(text.Printable(a.message)))
		if err != nil {
			return err
		}
	}
	return nil
}

func writeSARIF(w io.Writer, v View, opts Options) error {
	at := func(inner *value.Value, path ...string) *value.Value { return value.EmptyObject.Set(path, inner) }
	levels := map[lint.Severity]string{lint.Error: "error", lint.Warning: "warning", lint.Info: "note"}
	// A SARIF message gives meaning to braces, and to brackets around a link.
	literal := strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)
	var ids []string
	var rules, results []*value.Value
	for _, a := range v.annotations(opts.Verbose) {
		if !slices.Contains(ids, a.rule) {
			ids, rules = append(ids, a.rule), append(rules, at(value.Str(a.rule), "id").With("shortDescription", at(value.Str(a.summary), "text")))
		}
		region := value.Obj(value.Field("startLine", value.Int(max(a.Line, 1))), value.Field("startColumn", value.Int(max(a.Column, 1))))
		results = append(results, value.Obj(
			value.Field("ruleId", value.Str(a.rule)), value.Field("ruleIndex", value.Int(slices.Index(ids, a.rule))),
			value.Field("level", value.Str(levels[a.severity])), value.Field("message", at(value.Str(literal.Replace(text.Printable(a.message))), "text")),
			value.Field("locations", value.List(at(at(value.Str(fileURI(a.File)), "artifactLocation", "uri").With("region", region), "physicalLocation")))))
	}
	run := at(at(value.Str("toolpact"), "name").With("rules", value.List(rules...)), "tool", "driver").
		With("columnKind", value.Str("unicodeCodePoints")).With("results", value.List(results...))
	return writeJSON(w, value.Obj(value.Field("$schema", value.Str("https://json.schemastore.org/sarif-2.1.0.json")),
		value.Field("version", value.Str("2.1.0")), value.Field("runs", value.List(run))))
}

func fileURI(path string) string {
	if source.IsAddress(path) {
		return path
	}
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

type testSuite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Cases    []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *testFailure `xml:"failure"`
}

type testFailure struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// add records a test, which failed if there are reasons.
func (s *testSuite) add(name string, reasons ...string) {
	c := testCase{Name: name, Class: s.Name}
	s.Tests++
	if len(reasons) > 0 {
		s.Failures++
		c.Failure = &testFailure{reasons[0], strings.Join(reasons, "\n")}
	}
	s.Cases = append(s.Cases, c)
}

func writeJUnit(w io.Writer, v View, _ Options) error {
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name    `xml:"testsuites"`
		Suites  []testSuite `xml:"testsuite"`
	}{Suites: v.tests()}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}
