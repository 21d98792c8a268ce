package transcript

import (
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
)

// The names under which providers count tokens. Of each list of names for the whole, one is there. The extras are counted apart from it.
var (
	inputNames  = []string{"prompt_tokens", "input_tokens", "inputTokens", "promptTokens", "promptTokenCount", "prompt_token_count", "total_input_tokens"}
	inputExtras = []string{"cache_creation_input_tokens", "cache_read_input_tokens", "input_tokens_cache_read", "input_tokens_cache_write"}
	outputNames = []string{
		"completion_tokens", "output_tokens", "outputTokens", "completionTokens", "candidatesTokenCount", "candidates_token_count", "total_output_tokens",
	}
	outputExtras = []string{"thoughtsTokenCount", "thoughts_token_count", "total_thought_tokens"}
)

// UsageIn reads any provider's count of one request's tokens.
func UsageIn(counts *value.Value) runs.Usage {
	count := func(names, extras []string) (total int) {
		for _, name := range names {
			total = max(total, counts.Get(name).Int())
		}
		for _, name := range extras {
			total += max(counts.Get(name).Int(), 0)
		}
		return total
	}
	return runs.Usage{InputTokens: count(inputNames, inputExtras), OutputTokens: count(outputNames, outputExtras)}
}

// usage adds up the tokens of a transcript's requests.
type usage struct {
	sum runs.Usage
	// last is the count so far of the request with the key lastKey, which a stream or a log may give again as it grows.
	last    runs.Usage
	lastKey string
	// whole is the log's own total, if it gives one.
	whole runs.Usage
}

// spend counts a request's tokens. The key is "" where the count comes only once.
func (c *collector) spend(key string, counts *value.Value) {
	u, spent := &c.usage, UsageIn(counts)
	if spent == (runs.Usage{}) {
		return
	} else if key == "" || key != u.lastKey {
		u.sum.Add(u.last)
		u.last, u.lastKey = runs.Usage{}, key
	}
	u.last = runs.Usage{InputTokens: max(u.last.InputTokens, spent.InputTokens), OutputTokens: max(u.last.OutputTokens, spent.OutputTokens)}
}

func (u usage) total() runs.Usage {
	if u.whole != (runs.Usage{}) {
		return u.whole
	}
	u.sum.Add(u.last)
	return u.sum
}
