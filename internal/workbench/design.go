package workbench

import (
	"sync"

	"toolpact/internal/analysis/check"
	"toolpact/internal/analysis/eval"
	"toolpact/internal/data/source"
	"toolpact/internal/run/suite"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/load"
	"toolpact/lint"
)

// design is the files at one time. What is costly is worked out when it is first wanted.
type design struct {
	loader   load.Loader
	spec     load.Spec
	settings *config.Suite
	// open is nil where the files do not load, and err then says why.
	open *version
	err  error

	other    func() *comparison
	pastRuns func() ([]pastRun, error)
	// effects holds what each staged edit would do.
	effects map[*stagedEdit]*effect
}

// version is a contract under the suite's cases.
type version struct {
	*suite.Suite
	lint *lint.Report
	// scripts holds how each case's script does.
	scripts func() map[string]*suite.Result
	// recorded is how the suite's recorded runs do, or nil.
	recorded func() *eval.Report
}

func loadDesign(store source.Store, opts Options, against otherName) *design {
	d := &design{loader: load.Loader{Store: store, Capture: opts.Loader.Capture}, spec: opts.Spec, effects: map[*stagedEdit]*effect{}}
	d.other = sync.OnceValue(func() *comparison { return d.compareWith(against) })
	d.pastRuns = sync.OnceValues(func() ([]pastRun, error) { return d.listRuns(opts.Out) })
	if d.settings, d.err = opts.Settings(store); d.err == nil {
		d.open, d.err = d.load(d.loader)
	}
	return d
}

func (d *design) load(loader load.Loader) (*version, error) {
	c, err := loader.Contract(d.spec.Contract, d.spec.Domain)
	if err != nil {
		return nil, err
	}
	return d.versionOf(c, loader)
}

func (d *design) versionOf(c *contract.Contract, loader load.Loader) (*version, error) {
	s, err := suite.LoadFor(loader, c, d.spec)
	if err != nil {
		return nil, err
	}
	v := &version{Suite: s, lint: lint.Run(lint.Subject{Contract: c, Config: d.settings.Lint, ResultSizes: check.ResultSizes(s)})}
	v.scripts = sync.OnceValue(func() map[string]*suite.Result {
		results := map[string]*suite.Result{}
		for _, c := range s.Cases {
			results[c.ID], _ = c.TryScript() // the result holds the problem
		}
		return results
	})
	v.recorded = sync.OnceValue(func() *eval.Report {
		if d.settings.Runs == nil {
			return nil
		}
		graded, _ := eval.Run(unhurried, s, eval.Options{Store: d.loader.Store, Runs: d.settings.Runs}) // the list of runs shows the problem
		return graded
	})
	return v, nil
}

func (v *version) findingsByTool() map[string][]*lint.Finding {
	byTool := map[string][]*lint.Finding{}
	for i := range v.lint.Findings {
		f := &v.lint.Findings[i]
		byTool[f.Tool] = append(byTool[f.Tool], f)
	}
	return byTool
}
