package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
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

// withUniqueNames numbers the tests that share a name, since CI systems keep only one of each.
func withUniqueNames(suites []testSuite) []testSuite {
	unique := func(taken map[string]int, name string) string {
		for given := name; taken[name] > 0; name = fmt.Sprintf("%s (%d)", given, taken[given]) {
			taken[given]++
		}
		taken[name]++
		return name
	}
	suiteNames := map[string]int{}
	for i := range suites {
		s, testNames := &suites[i], map[string]int{}
		s.Name = unique(suiteNames, s.Name)
		for j := range s.Cases {
			s.Cases[j].Name, s.Cases[j].Class = unique(testNames, s.Cases[j].Name), s.Name
		}
	}
	return suites
}

func writeJUnit(w io.Writer, v View, _ Options) error {
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name    `xml:"testsuites"`
		Suites  []testSuite `xml:"testsuite"`
	}{Suites: withUniqueNames(v.tests())}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	return err
}
