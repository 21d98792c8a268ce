package runs

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"toolpact/internal/data/value"
)

// A draft is the file RUNS.RANDOM.partial, which holds a run while it is being
// made. Its line grows by a step at a time and is never closed, so it reads as
// any line that was cut off. Its recorder locks it, so a draft with no lock is
// that of a recorder that died.
type draft struct {
	file *os.File
	// head is the text before the steps, and steps is how many follow it.
	head    string
	steps   int
	edition int
}

const draftExtension = ".partial"

var errLocked = errors.New("the file is in use")

func newDraft(runsPath string) (*draft, error) {
	path := followLink(runsPath) + "." + rand.Text()[:8] + draftExtension
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	// Nobody else locks a draft that is still empty. Without a lock, it would pass for a dead recorder's.
	if err := lock(file, true); err != nil {
		discard(file)
		return nil, err
	}
	return &draft{file: file}, nil
}

// update writes the steps that are new. If the rest of the run has changed, it starts another line.
func (d *draft) update(run Run) error {
	if run.Edition != d.edition {
		d.head, d.edition = "", run.Edition
		_, err := d.file.Seek(0, io.SeekStart)
		if err = errors.Join(err, d.file.Truncate(0)); err != nil {
			return err
		}
	}
	var news []byte
	if head := headOf(run); head != d.head {
		d.head, d.steps = head, 0
		news = []byte("\n" + head)
	}
	for _, step := range run.Steps[d.steps:] {
		encoded, _ := json.Marshal(step, jsontext.AllowInvalidUTF8(true)) // every field is plain data
		news = append(news, encoded...)
		news = append(news, ',')
	}
	d.steps = len(run.Steps)
	_, err := d.file.Write(news)
	return err
}

func headOf(run Run) string {
	run.Steps = nil
	members := value.MustParse(string(run.Line())).Without("steps")
	return strings.TrimSuffix(members.String(), "}") + `,"steps":[`
}

// discard removes a draft. One that stays behind does no harm, since its run is known by its id.
func discard(file *os.File) {
	_ = file.Close() // first, for Windows
	_ = os.Remove(file.Name())
}
