package transcript

import (
	"cmp"
	"slices"

	"toolpact/internal/data/value"
)

// log is the transcripts of one file. Each request in it repeats the conversation so far, and only what is new must count.
type log struct {
	transcripts []*collector
	// current is the one that a response or an event belongs to.
	current *collector
	// byResponse holds the transcript of each response's id.
	byResponse map[string]*collector
	// requests counts those so far, and isAnswered is set once a response has followed the latest.
	requests   int
	isAnswered bool
	problem    error
}

// recentTranscripts is how many a request may be carrying on, where a log interleaves them.
const recentTranscripts = 64

func (l *log) add(c *collector) *collector {
	l.transcripts, l.current = append(l.transcripts, c), c
	return c
}

func (l *log) begin(at *value.Value) *collector { return l.add(newCollector(at.Pos())) }

// historyIn returns the part of an item that holds a whole conversation, or nil.
func historyIn(item *value.Value) *value.Value {
	for _, holder := range []*value.Value{item, item.Get("request"), item.Get("body"), item.At("request", "body")} {
		isRequest := holder.Get("input") != nil && holder.Get("model") != nil && holder.Get("type") == nil
		if holder.Kind() == value.Array || holder.Pick("messages", "contents", "case").Len() > 0 && holder.Get("role") == nil || isRequest {
			return holder
		}
	}
	return nil
}

func (l *log) read(items []*value.Value) {
	l.byResponse = map[string]*collector{}
	for _, item := range items {
		history, id := historyIn(item), responseID(item)
		switch {
		case history == nil && l.current == nil:
			l.begin(item).read(item)
		case history == nil:
			l.place(item, id)
			l.current.read(item)
		case l.current != nil && carriesOn(history) != nil:
			l.current = cmp.Or(l.byResponse[carriesOn(history).Text()], l.current)
			l.current.read(item) // the server holds the rest
		default:
			heard := newCollector(item.Pos())
			heard.read(item)
			heard.id, heard.caseID = label(item.Get("id")), label(item.Get("case"))
			heard.requested = history.Get("model").Str()
			l.hear(heard, history.Get("model") != nil)
		}
		if history != nil {
			l.requests, l.isAnswered = l.requests+1, false
			l.byResponse[history.Get("conversation").Text()] = l.current
		}
		l.byResponse[id] = l.current
	}
}

// carriesOn returns the id of what a request adds to, where the server holds the conversation so far.
func carriesOn(request *value.Value) *value.Value {
	return first(request, "previous_response_id", "previous_interaction_id", "conversation")
}

func responseID(item *value.Value) string {
	return label(item.At("response", "id").Or(item.At("interaction", "id")).Or(item.At("message", "id")).Or(item.Get("id")))
}

// place checks that a response is the only one since the latest request. If it is not, two were under way at once.
func (l *log) place(item *value.Value, id string) {
	kind := item.Get("type").Str()
	isWhole := item.At("choices", "0", "message") != nil || item.Get("object").Str() == "response" || item.Get("stop_reason") != nil
	isStart := isWhole || kind == "message_start" || kind == "response.created" || item.Get("choices") != nil && id != ""
	if !isStart || id != "" && l.byResponse[id] != nil {
		return
	} else if l.isAnswered && l.requests > 1 {
		l.current.unplaced = item
	}
	l.isAnswered = true
}

// hear lets a conversation carry on the transcript that it repeats, or else makes it a new one.
func (l *log) hear(heard *collector, isRequest bool) {
	heard.nextMessage()
	recent := slices.Clone(l.transcripts[max(len(l.transcripts)-recentTranscripts, 0):])
	slices.Reverse(recent)
	slices.SortStableFunc(recent, func(a, b *collector) int { return b.likeness(heard) - a.likeness(heard) })
	for _, c := range recent {
		// Two with names of their own are two trials, however alike.
		isNamedApart := c.caseID != heard.caseID || !isRequest && (c.id != heard.id || c.caseID != "")
		if !isNamedApart && c.absorb(heard, isRequest) {
			l.current = c
			return
		}
	}
	l.add(heard)
}

// likeness ranks the transcripts that a conversation may carry on: by their last words, and then by their model.
func (c *collector) likeness(heard *collector) (rank int) {
	if last := len(c.events) - 1; last >= 0 && c.events[last].by == byAgent && slices.ContainsFunc(heard.events, c.events[last].isSame) {
		rank += 2
	}
	if c.requested == heard.requested {
		rank++
	}
	return rank
}

// landmarks returns the calls and the user's turns. An agent's words are often trimmed or dropped when they are sent back.
func (c *collector) landmarks() []*event {
	return slices.DeleteFunc(slices.Clone(c.events), func(e *event) bool { return e.by == byAgent })
}

// overlap returns how many of the first landmarks of heard are the last of known. A client may drop the oldest, and then a call must be among them.
func overlap(known, heard []*event) int {
	for start := max(len(known)-len(heard), 0); start < len(known); start++ {
		shared := known[start:]
		if slices.EqualFunc(shared, heard[:len(shared)], (*event).isSame) && (start == 0 || slices.ContainsFunc(shared, (*event).isCall)) {
			return len(shared)
		}
	}
	return 0
}

// absorb adds what is new in a conversation that repeats this one, and reports whether it does.
func (c *collector) absorb(heard *collector, isRequest bool) bool {
	c.nextMessage()
	known, repeated := c.landmarks(), heard.landmarks()
	count := overlap(known, repeated)
	if count == 0 || c.requested != heard.requested && c.likeness(heard) == 0 && !slices.ContainsFunc(repeated[:count], (*event).isCall) {
		return false
	}
	rest := heard.events[slices.Index(heard.events, repeated[count-1])+1:]
	if last := c.events[len(c.events)-1]; last.by == byAgent {
		isRepeated := len(rest) > 0 && rest[0].by == byAgent
		if hasOpenCall := slices.ContainsFunc(known, isOpen); !hasOpenCall && (!isRepeated || !rest[0].isSame(last) && !isRequest) {
			return false // it had ended with an answer that this one does not have
		}
		for len(rest) > 0 && rest[0].by == byAgent {
			rest = rest[1:]
		}
	}
	known, hasNews := known[len(known)-count:], len(rest) > 0
	for i, e := range known {
		hasNews = hasNews || isOpen(e) && repeated[i].isAnswered
	}
	isRetry := isRequest && c.events[len(c.events)-1].by != byAgent && !slices.ContainsFunc(known, isOpen)
	if !hasNews && !isRetry {
		return false
	}
	for i, e := range known {
		c.settle(e, repeated[i])
	}
	c.append(heard, rest)
	return true
}

func isOpen(e *event) bool { return e.isCall() && !e.isAnswered }

// settle gives a call the outcome that it has where it is repeated.
func (c *collector) settle(call, repeated *event) {
	if isOpen(call) && repeated.isAnswered {
		call.Outcome, call.isAnswered = repeated.Outcome, true
		c.open[call.id] = slices.DeleteFunc(c.open[call.id], func(open *event) bool { return open == call })
	}
}

func (c *collector) append(heard *collector, events []*event) {
	for _, e := range events {
		if c.events = append(c.events, e); isOpen(e) {
			e.message, c.open[e.id] = c.message, append(c.open[e.id], e)
		}
	}
	c.usage.sum.Add(heard.usage.total())
	c.model, c.end, c.isRecognised = cmp.Or(heard.model, c.model), heard.end, c.isRecognised || heard.isRecognised
	c.requested = cmp.Or(heard.requested, c.requested)
	c.nameless, c.unread = cmp.Or(c.nameless, heard.nameless), cmp.Or(c.unread, heard.unread)
}
