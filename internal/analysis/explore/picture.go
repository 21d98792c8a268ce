package explore

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"toolpact/internal/analysis/invent"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/config"
	"toolpact/internal/target"
)

// Part is a part of what can be seen of a site.
type Part int8

// The parts.
const (
	// InRead is what a read returns, and InStore the page's storage.
	InRead Part = iota
	InStore
	// InText is the page's visible text, and InLooks its elements' attributes.
	InText
	InLooks
	// InPlace is the address, and the tools on offer.
	InPlace
)

// Spot is one place in a picture.
type Spot struct {
	Part Part
	// Tool and Args are those of a read.
	Tool, Args string
	Path       string
}

// Picture is how a site stands, as steady text at each spot.
type Picture struct {
	spots map[Spot]string
	// reads are those that were made, each as the spot of its whole result.
	reads map[Spot]Step
	Page  target.Inspection
}

// Change is a spot at which two pictures differ. "" stands for nothing there.
type Change struct {
	Spot
	Old, New string
}

const mostSpots = 4000

func (p *Picture) add(at Spot, v *value.Value) {
	value.WalkScalars(v, func(path value.Path, scalar *value.Value) {
		spot := at
		spot.Path = Steady(at.Path + path.String())
		if parsed, _ := value.ParseJSON(scalar.Str()); parsed.Kind() >= value.Array {
			spot.Path += "."
			p.add(spot, parsed)
		} else if len(p.spots) < mostSpots {
			p.spots[spot] += Steady(scalar.String())
		}
	})
}

// AddAnswer adds what a call answered.
func (p *Picture) AddAnswer(step Step) {
	whole := Spot{Part: InRead, Tool: step.Tool, Args: Steady(step.Args.String())}
	p.reads[whole] = step
	p.add(whole, step.Answer())
}

// Read returns the call that gave a spot.
func (p *Picture) Read(spot Spot) Step {
	return p.reads[Spot{Part: InRead, Tool: spot.Tool, Args: spot.Args}]
}

// Holds reports whether some read shows a value.
func (p *Picture) Holds(v *value.Value) bool {
	if v.Kind() == value.String {
		v = value.Str(Steady(v.Str()))
	}
	for spot, shown := range p.spots {
		if spot.Part == InRead && !strings.Contains(spot.Args, v.Text()) && (shown == v.String() || v.Kind() == value.String && strings.Contains(shown, v.Str())) {
			return true
		}
	}
	return false
}

// Of returns the part of the picture that one tool's reads gave.
func (p *Picture) Of(tool string) *Picture {
	part := NewPicture()
	for _, read := range p.reads {
		if read.Tool == tool {
			part.AddAnswer(read)
		}
	}
	return part
}

// HasReads reports whether any read was made for the picture.
func (p *Picture) HasReads() bool { return len(p.reads) > 0 }

// HasField reports whether some read shows a field of that name.
func (p *Picture) HasField(name string) bool {
	for spot := range p.spots {
		if spot.Part == InRead && strings.HasSuffix(text.Fold(spot.Path), text.Fold(name)) {
			return true
		}
	}
	return false
}

// NewPicture returns an empty picture.
func NewPicture() *Picture { return &Picture{spots: map[Spot]string{}, reads: map[Spot]Step{}} }

// Look pictures the page as it is, and then makes the reads that are on offer.
func (r *Run) Look(reads []Step) *Picture {
	p := NewPicture()
	p.Page = r.Inspect()
	p.add(Spot{Part: InStore}, p.Page.Storage)
	p.spots[Spot{Part: InPlace}] = Steady(p.Page.URL) + " " + r.Situation()
	for part, lines := range map[Part][]string{InText: p.Page.Text, InLooks: p.Page.Looks} {
		for _, line := range lines {
			p.spots[Spot{Part: part, Path: Steady(line)}] += "+"
		}
	}
	// The same lines in another order are a change too.
	p.spots[Spot{Part: InText}] = strings.Join(slices.DeleteFunc(slices.Clone(p.Page.Text), func(line string) bool {
		return Steady(line) != line || r.x.noise[shapeOf(Spot{Part: InText, Path: line})]
	}), "\n")
	r.read(reads, p)
	return p
}

func (r *Run) read(reads []Step, into *Picture) {
	for _, read := range reads {
		if r.Offers(read.Tool) != nil && r.x.surveys(r.x.Tool(read.Tool)) {
			into.AddAnswer(r.Peek(read))
		}
	}
}

// Read pictures what some reads return.
func (r *Run) Read(reads []Step) *Picture {
	p := NewPicture()
	r.read(reads, p)
	return p
}

// Before pictures the site just before a call: the page as the reads leave it, since a read may show what it finds.
// A read that has just been made is not made again.
func (r *Run) Before(reads []Step) *Picture {
	answers := NewPicture()
	for _, read := range reads {
		args := r.Rename(read.Args)
		if i := slices.IndexFunc(r.answered, func(s Step) bool { return s.Tool == read.Tool && value.Equal(s.Args, args) }); i >= 0 {
			answers.AddAnswer(r.answered[i])
		} else {
			r.read([]Step{read}, answers)
		}
	}
	p := r.Look(nil)
	maps.Copy(p.spots, answers.spots)
	p.reads = answers.reads
	return p
}

// Survey finds a call of each read that is on offer, and makes it part of the scenario.
func (r *Run) Survey() (reads []Step) {
	seen := r.Inspect()
	r.learn(func(k *invent.Known) { k.LearnPage(seen) })
	var tools []*Tool
	for _, declared := range r.Offered {
		if t := r.x.Tool(declared.Name); r.x.surveys(t) {
			tools = append(tools, t)
		}
	}
	slices.SortStableFunc(tools, func(a, b *Tool) int { return idsNeeded(a) - idsNeeded(b) })
	for _, t := range tools[:min(len(tools), mostReads)] {
		tries := 1
		if t.Succeeded > 0 {
			tries = 4
		}
		// One that is refused now may answer after a write.
		if step, _ := r.Fit(t.Name, 0, tries); step.Tool != "" {
			reads = append(reads, Call(step.Tool, step.Args))
		}
	}
	return reads
}

const mostReads = 12

// Focused adds to some reads the ones that ask about the records that a call names.
func (x *Explorer) Focused(reads []Step, on Step) []Step {
	all := slices.Clip(reads)
	for _, given := range x.Tool(on.Tool).slots {
		id := on.Args.At(given.Path...)
		for _, read := range reads {
			for _, s := range x.Tool(read.Tool).slots {
				if id == nil || read.Args.At(s.Path...) == nil || !s.IsLike(given) || !s.Fits(id) {
					continue
				}
				focused := Call(read.Tool, s.Put(read.Args, id))
				if !slices.ContainsFunc(all, func(other Step) bool { return other.Tool == read.Tool && value.Equal(other.Args, focused.Args) }) {
					all = append(all, focused)
				}
			}
		}
	}
	return all
}

var hasDigit = text.Regexp(`[\w-]*\d[\w-]*`)

// shapeOf names a spot so that its like in another list item, or with another count, has the same name.
func shapeOf(spot Spot) string {
	return strconv.Itoa(int(spot.Part)) + spot.Tool + " " + hasDigit().ReplaceAllString(spot.Path, "#")
}

// Changes returns where two pictures differ, in the parts named or else in all. It leaves
// out what changes by itself, reads that only one of them made, and what differs in any control.
func (x *Explorer) Changes(before, after *Picture, control []Change, parts ...Part) (changes []Change) {
	idle := map[string]bool{}
	for _, c := range control {
		idle[shapeOf(c.Spot)] = true
	}
	for _, c := range differences(before, after) {
		if shape := shapeOf(c.Spot); !x.noise[shape] && !idle[shape] && !x.isLive(c.Spot) && (parts == nil || slices.Contains(parts, c.Part)) {
			changes = append(changes, c)
		}
	}
	return changes
}

var timing = text.Regexp(`^(ms|took\w*|elapsed\w*|latency\w*|(response|query|processing|execution|render)(time|ms)\w*)$`)

// IsTiming reports whether a field's name says that it holds how long the call took.
func IsTiming(key string) bool { return timing().MatchString(text.Fold(key)) }

// isLive reports whether a part of an answer is known to change by itself, even if it does so only now and then.
func (x *Explorer) isLive(spot Spot) bool {
	path := cases.SplitPath(spot.Path)
	return spot.Part == InRead && (len(path) > 0 && IsTiming(path[len(path)-1]) ||
		slices.ContainsFunc(x.Site.Changing, func(c config.Changing) bool { return c.Covers(spot.Tool, path) }))
}

func differences(before, after *Picture) (changes []Change) {
	spots := slices.Concat(slices.Collect(maps.Keys(before.spots)), slices.Collect(maps.Keys(after.spots)))
	spots = slices.DeleteFunc(spots, func(spot Spot) bool {
		isShared := spot.Part != InRead || before.Read(spot).Tool != "" && after.Read(spot).Tool != ""
		return !isShared || before.spots[spot] == after.spots[spot]
	})
	slices.SortFunc(spots, func(a, b Spot) int {
		return cmp.Or(cmp.Compare(a.Part, b.Part), strings.Compare(a.Tool, b.Tool), strings.Compare(a.Args, b.Args), strings.Compare(a.Path, b.Path))
	})
	for _, spot := range slices.Compact(spots) {
		changes = append(changes, Change{spot, before.spots[spot], after.spots[spot]})
	}
	return changes
}

// learnNoise notes what changes with no write: with time, with a read's own repeat, or in storage with any read.
func (x *Explorer) learnNoise(way Scenario) {
	const longEnoughForAClock = 65 * time.Second
	r := x.Play(way)
	r.Pass(longEnoughForAClock) // what passes once, such as a notice, is gone after this
	first := r.Look(nil)
	note := func(before, after *Picture, parts ...Part) {
		for _, c := range x.Changes(before, after, nil, parts...) {
			x.noise[shapeOf(c.Spot)] = x.noise[shapeOf(c.Spot)] || c.Spot != Spot{Part: InText}
		}
	}
	r.Pass(longEnoughForAClock)
	note(first, r.Look(nil), InText, InLooks, InStore)
	for _, read := range r.Survey() {
		before := r.Look([]Step{read})
		r.Pass(longEnoughForAClock)
		note(before, r.Look([]Step{read}), InRead)
	}
	// A count of calls moves with each read. What a faulty read writes once does not.
	reads := r.Survey()
	note(r.Look(reads), r.Look(nil), InStore)
}
