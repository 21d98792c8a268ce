package eval

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/internal/run/suite"
)

const spoolInMemory = 8 << 20

// Spool holds the JSON of every run until the report is written, on disk once
// there is much of it. Writing runs out at once would leave half a report behind a bad line.
type Spool struct {
	recent bytes.Buffer
	file   *os.File
	err    error
}

func encode(r *suite.Result) ([]byte, error) {
	line, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return append(line, '\n'), err
}

func (s *Spool) add(line []byte) {
	if s.err != nil {
		return
	}
	s.recent.Write(line)
	if s.recent.Len() < spoolInMemory {
		return
	}
	if s.file == nil {
		if s.file, s.err = os.CreateTemp("", "toolpact-runs-"); s.err == nil {
			_ = os.Remove(s.file.Name()) // where the system allows, an interrupt then leaves nothing
		}
	}
	if s.err == nil {
		_, s.err = s.recent.WriteTo(s.file)
	}
	if s.err != nil {
		s.err = fmt.Errorf("cannot keep the runs for the JSON report: %w", s.err)
	}
}

// MarshalJSONTo writes the runs as a list.
func (s *Spool) MarshalJSONTo(enc *jsontext.Encoder) error {
	var all io.Reader = bytes.NewReader(s.recent.Bytes())
	if s.file != nil {
		all = io.MultiReader(io.NewSectionReader(s.file, 0, 1<<62), all)
	}
	lines := bufio.NewScanner(all)
	lines.Buffer(make([]byte, 256<<10), 1<<31-1)
	err := enc.WriteToken(jsontext.BeginArray)
	for err == nil && lines.Scan() {
		err = enc.WriteValue(lines.Bytes())
	}
	if err = errors.Join(err, lines.Err()); err != nil {
		return err
	}
	return enc.WriteToken(jsontext.EndArray)
}

func (s *Spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
