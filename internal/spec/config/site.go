package config

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"toolpact/grade"
	"toolpact/internal/data/pattern"
	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/cases"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/lint"
)

// Site says how to reach, start and sign in to a page or an MCP server.
type Site struct {
	// Address is http(s)://… for a page, and mcp:COMMAND or mcp:http(s)://… for a server.
	Address string
	// Start and Reset are shell commands, run in Folder.
	Start, Reset, Folder string
	// Routes are where to start from, and patterns for the routes that are found.
	Routes []string
	// StorageState is the path of Playwright's file of cookies and storage.
	StorageState string
	// Headers may name variables of the environment, as ${NAME}.
	Headers map[string]string
	// State is a JavaScript expression.
	State string
	// Person holds how the page takes each of a person's actions.
	Person map[string][]runs.Step
	// Failure, if set, stands for the usual ways in which a result says that its call failed.
	Failure []*grade.Matcher
	Calls   Calls
	// Hosts are those beside the site's own that a page may write to while toolpact picks the calls.
	Hosts []string
	Probe bool
	// Changing names the results that the snapshot does not hold.
	Changing []Changing

	StartTimeout, CallTimeout time.Duration
	// Browser is the path of Chromium, or "" to look for it.
	Browser string
	// Pictures is set where a report can show screenshots, none of which may show a secret of SignIn.
	Pictures bool
	SignIn   secret.Set
	// Node is the settings as written.
	Node *value.Value
}

// Changing is a part of a tool's result that changes by itself. In its path, which is empty for the whole, * is any key or index.
type Changing struct {
	Tool string
	Path value.Path
}

// Covers reports whether a part of a tool's result is this one, or lies within it.
func (c Changing) Covers(tool string, at value.Path) bool {
	return c.Tool == tool && len(at) >= len(c.Path) &&
		slices.EqualFunc(c.Path, at[:len(c.Path)], func(wanted, token string) bool { return wanted == "*" || wanted == token })
}

// Calls says which tools toolpact may call unasked.
type Calls string

// The choices, from the most careful. Write adds all but consequential and destructive tools.
const (
	ReadCalls  Calls = "read"
	WriteCalls Calls = "write"
	AllCalls   Calls = "all"
)

// CallChoices lists them.
var CallChoices = []string{string(ReadCalls), string(WriteCalls), string(AllCalls)}

// NewSite returns the settings of a site about which nothing is known but its address.
func NewSite(address string) *Site {
	return &Site{Address: address, Probe: true, StartTimeout: time.Minute, CallTimeout: 30 * time.Second}
}

// AllowedCalls returns Calls, or else its default: only a page on this machine is written to unasked.
func (s *Site) AllowedCalls() Calls {
	if s.Calls != "" {
		return s.Calls
	}
	if IsLocalPage(s.Address) {
		return WriteCalls
	}
	return ReadCalls
}

// IsBelow reports whether one choice allows fewer calls than another.
func (c Calls) IsBelow(other Calls) bool {
	return slices.Index(CallChoices, string(c)) < slices.Index(CallChoices, string(other))
}

// LintTargets returns where the site's tools must work.
func (s *Site) LintTargets() []lint.Target {
	if source.IsServer(s.Address) {
		return []lint.Target{lint.MCP}
	}
	return []lint.Target{lint.WebMCP}
}

// IsLocalPage reports whether an address is that of a page on this machine.
func IsLocalPage(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !source.IsURL(address) {
		return false
	}
	host := parsed.Hostname()
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// Fails returns the site's own way to tell a failure, or nil.
func (s *Site) Fails() func(*value.Value) bool {
	if s.Failure == nil {
		return nil
	}
	return func(result *value.Value) (fails bool) {
		var undecided error
		defer func() { fails = fails || undecided != nil }()
		defer pattern.Recover(&undecided)
		return slices.ContainsFunc(s.Failure, func(m *grade.Matcher) bool { return m.Match(result) })
	}
}

var variable = text.Regexp(`\$\{(\w+)\}`)

// HeaderValues returns the headers with the environment's values in them.
func HeaderValues(templates map[string]string) (headers map[string]string, err error) {
	headers = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		headers[name] = variable().ReplaceAllStringFunc(templates[name], func(written string) string {
			given := strings.TrimSpace(os.Getenv(variable().FindStringSubmatch(written)[1]))
			if given == "" {
				err = errors.Join(err, fmt.Errorf("the header %s needs %s, which is not set in the environment", name, written))
			}
			return given
		})
	}
	return headers, err
}

// HeaderVariables returns, by their names, the environment's values that the headers take.
func (s *Site) HeaderVariables() map[string]string {
	given := map[string]string{}
	for _, written := range s.Headers {
		for _, match := range variable().FindAllStringSubmatch(written, -1) {
			given[match[1]] = strings.TrimSpace(os.Getenv(match[1]))
		}
	}
	return given
}

func readSite(node *value.Value, problems *source.Problems) *Site {
	if node == nil {
		return nil
	}
	f := problems.File
	s := NewSite(node.Get("url").Str())
	s.Node, s.Folder = node, f.Resolve(".")
	s.Start, s.Reset, s.State = node.Get("start").Str(), node.Get("reset").Str(), node.Get("state").Str()
	s.Routes, s.Hosts = node.Get("routes").Texts(), node.Get("hosts").Texts()
	s.Calls, s.Probe = Calls(node.Get("calls").Str()), !node.Get("probe").IsFalse()
	if url := node.Get("url"); url != nil && !source.IsAddress(s.Address) {
		problems.Add(url.Pos(), "the url must start with http://, https:// or mcp:")
	}
	if path := node.Get("storageState"); path != nil {
		s.StorageState = f.Resolve(path.Str())
	}
	s.Headers, _ = value.To[map[string]string](node.Get("headers")) // the schema reports a wrong shape
	s.Person = map[string][]runs.Step{}
	for _, m := range node.Get("person").Members() {
		for _, step := range m.Value.Items() {
			s.Person[m.Key] = append(s.Person[m.Key], cases.ByHand(step, problems))
		}
	}
	for _, entry := range node.Get("changing").Items() {
		s.Changing = append(s.Changing, Changing{entry.Get("tool").Str(), cases.SplitPath(entry.Get("path").Str())})
	}
	for _, spec := range node.Get("failure").Items() {
		s.Failure = append(s.Failure, grade.NewMatcher(spec, problems))
	}
	for key, limit := range map[string]*time.Duration{"startTimeout": &s.StartTimeout, "callTimeout": &s.CallTimeout} {
		if written := node.Get(key); written != nil {
			var err error
			if *limit, err = time.ParseDuration(written.Text()); err != nil || *limit <= 0 {
				problems.Add(written.Pos(), "%s is %s; write it like 30s or 2m", key, written)
			}
		}
	}
	return s
}

// SiteAt returns the settings of the project's site at an address, or nil.
func (c *Project) SiteAt(address string) *Site {
	for _, s := range c.Suites {
		if s.Site != nil && SameSite(s.Site.Address, address) {
			return s.Site
		}
	}
	return nil
}

// SameSite reports whether two addresses are of one server, or of one origin.
func SameSite(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return a == b || source.IsURL(a) && firstErr == nil && secondErr == nil && first.Scheme == second.Scheme && first.Host == second.Host
}

// MayCall reports whether toolpact may call a tool unasked. MCP takes a tool for destructive unless it says otherwise.
func (s *Site) MayCall(t *contract.Tool) bool {
	const destructiveHint = "destructiveHint"
	hints := t.Annotations()
	isDestructive := t.Hint(destructiveHint) || source.IsServer(s.Address) && hints.Get(destructiveHint) == nil
	switch allowed := s.AllowedCalls(); {
	case allowed == AllCalls:
		return true
	case t.Hint(contract.ConsequentialHint):
		return false
	case hints.Get(contract.ReadOnlyHint).IsTrue():
		return !t.Hint(destructiveHint) || source.IsServer(s.Address) // there the hint means nothing on a read
	default:
		return allowed == WriteCalls && !isDestructive
	}
}
