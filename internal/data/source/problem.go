package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Problem is something that makes an input unusable.
type Problem struct {
	Location
	Message string `json:"message"`
}

func (p Problem) Error() string { return text.Printable(p.Location.String() + ": " + p.Message) }

// Problem returns a problem at pos.
func (f *File) Problem(pos value.Pos, format string, args ...any) Problem {
	return Problem{f.Locate(pos), fmt.Sprintf(format, args...)}
}

// Problems collects the problems of one file, so that all are reported at once.
type Problems struct {
	File *File
	list []Problem
}

// Problems returns an empty collection for f.
func (f *File) Problems() *Problems { return &Problems{File: f} }

// Add records a problem at pos.
func (p *Problems) Add(pos value.Pos, format string, args ...any) {
	p.list = append(p.list, p.File.Problem(pos, format, args...))
}

// Include adds the problems of err, if it is a list of them. It returns any other error.
func (p *Problems) Include(err error) error {
	if list, ok := errors.AsType[ProblemList](err); ok {
		p.list, err = append(p.list, list...), nil
	}
	return err
}

// Err returns the problems in file order, or nil if there are none.
func (p *Problems) Err() error {
	if len(p.list) == 0 {
		return nil
	}
	slices.SortFunc(p.list, func(a, b Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	})
	return ProblemList(slices.Compact(p.list))
}

// ProblemList is several problems as one error, a line each.
type ProblemList []Problem

func (l ProblemList) Error() string {
	const most = 50
	var lines []string
	for _, problem := range l[:min(len(l), most)] {
		lines = append(lines, problem.Error())
	}
	if len(l) > most {
		lines = append(lines, "and "+text.Count(len(l)-most, "more problem"))
	}
	return strings.Join(lines, "\n")
}

// FormatVersion is the version of toolpact's input formats: the value of the "toolpact" key.
const FormatVersion = 1

// CheckVersion refuses a document of a format that this release cannot read.
func CheckVersion(document *value.Value) error {
	switch version := document.Get("toolpact"); {
	case version == nil || version.Float() == FormatVersion:
		return nil
	case version.Float() > FormatVersion:
		return fmt.Errorf("this is format version %s, and this toolpact reads version %d; upgrade toolpact", version, FormatVersion)
	default:
		return fmt.Errorf("the key \"toolpact\" holds the format version; write the number %d, not %s", FormatVersion, text.Brief(version))
	}
}

// CheckVersion is the function of that name, for f's root.
func (f *File) CheckVersion() error {
	if err := CheckVersion(f.Root); err != nil {
		return f.Problem(f.Root.Get("toolpact").Pos(), "%v", err)
	}
	return nil
}
