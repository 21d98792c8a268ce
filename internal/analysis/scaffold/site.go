package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"toolpact/internal/data/secret"
	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/snapfile"
	"toolpact/lint"
)

// Site is a suite of a new project. Its last three fields are set once it has been explored.
type Site struct {
	ID       string
	Settings *config.Site
	// storageState is the path from the project's folder.
	storageState string

	Contract *contract.Contract
	Snapshot *snapfile.File
	// Standing holds the linter's findings, if they would fail the gate.
	Standing lint.Baseline
}

var (
	plainHeader = text.Regexp(`(?i)^(accept|accept-language|user-agent|origin|referer)$`)
	// fromEnvironment fits a value that holds nothing of its own but a scheme or a cookie's name.
	fromEnvironment = text.Regexp(`^(\w+ )?(([\w.-]+=)?\$\{\w+\}(; ?)?)+$`)
)

// NewSite returns the site of that index in a folder's project. It refuses settings that would put a secret in toolpact.yaml.
func NewSite(settings *config.Site, folder string, index int) (*Site, error) {
	if source.Redacted(settings.Address) != settings.Address {
		return nil, fmt.Errorf("%s holds a secret, and toolpact.yaml would keep it; sign in with --storage-state or --header",
			source.Redacted(settings.Address))
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Headers)) {
		if !plainHeader().MatchString(name) && !fromEnvironment().MatchString(settings.Headers[name]) {
			return nil, fmt.Errorf("toolpact.yaml would keep the value of the header %s; put it in a variable of the environment, "+
				"and give --header '%[1]s: ${NAME}' in single quotes", name)
		}
	}
	if secret.InText(settings.Start+" "+settings.Reset) != nil {
		return nil, errors.New("toolpact.yaml would keep a secret that --start or --reset holds; have the command take it from the environment, in single quotes")
	}
	s := &Site{ID: strings.TrimSuffix(fmt.Sprintf("site-%d", index+1), "-1"), Settings: settings}
	if settings.StorageState != "" {
		from, _ := filepath.Abs(folder)
		to, _ := filepath.Abs(settings.StorageState)
		relative, err := filepath.Rel(from, to)
		if err != nil { // on another drive
			relative = to
		}
		s.storageState = filepath.ToSlash(relative)
	}
	return s, nil
}

// AddRoute makes a further address of the site a place to start from.
func (s *Site) AddRoute(address string) {
	if parsed, err := url.Parse(source.Redacted(address)); err == nil && address != s.Settings.Address {
		parsed.Scheme, parsed.Host, parsed.User, parsed.Path = "", "", nil, cmp.Or(parsed.Path, "/")
		s.Settings.Routes = append(s.Settings.Routes, parsed.String())
	}
}

func (s *Site) snapshotPath() string { return s.ID + ".snapshot.yaml" }
func (s *Site) baselinePath() string { return "contracts/" + s.ID + "/baseline.json" }

// PathsFor returns the files that a project for some sites may have.
func PathsFor(sites []*Site, withDraft bool) []string {
	paths := slices.Clone(config.FileNames)
	for _, s := range sites {
		if paths = append(paths, contractPath(s.ID), s.snapshotPath(), s.baselinePath()); withDraft {
			paths = append(paths, draftPath(s.ID))
		}
	}
	return paths
}

// FromSites returns a project that holds each site to what it does today.
func FromSites(sites []*Site, withDraft bool) Files {
	files := Files{}
	var suites []*value.Value
	for _, s := range sites {
		files.addContract(s.ID, s.Contract.File.Root.Get("tools").Items())
		if withDraft {
			files.addDraft(s.ID, s.Contract)
		}
		files[s.snapshotPath()] = s.Snapshot.Text()
		suite := value.Obj(value.Field("id", value.Str(s.ID)), value.Field("contract", value.Str(contractPath(s.ID))),
			value.Field("snapshot", value.Str(s.snapshotPath())), value.Field("site", s.written()))
		if s.Standing != nil {
			files[s.baselinePath()] = s.Standing.File()
			suite = suite.Set(value.Path{"lint", "baseline"}, value.Str(s.baselinePath()))
		}
		suites = append(suites, suite)
	}
	files.addSettings(suites)
	return files
}

// written returns the settings that are not their defaults.
func (s *Site) written() *value.Value {
	site, written := s.Settings, value.EmptyObject
	for _, setting := range [][2]string{
		{"url", site.Address}, {"start", site.Start}, {"reset", site.Reset}, {"calls", string(site.Calls)}, {"storageState", s.storageState},
	} {
		if setting[1] != "" {
			written = written.With(setting[0], value.Str(setting[1]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(site.Headers)) {
		written = written.Set(value.Path{"headers", name}, value.Str(site.Headers[name]))
	}
	if site.Routes != nil {
		written = written.With("routes", value.Strings(site.Routes))
	}
	if site.CallTimeout != config.NewSite("").CallTimeout {
		written = written.With("callTimeout", value.Str(site.CallTimeout.String()))
	}
	return written
}
