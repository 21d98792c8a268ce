package live

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"toolpact/domain"
	"toolpact/internal/data/value"
	"toolpact/internal/run/replay"
	"toolpact/internal/run/suite"
	"toolpact/internal/target/browser"
)

// Site is where cases are played live.
type Site struct {
	Browser     *browser.Browser
	URL         string
	CallTimeout time.Duration
}

// Stage is a fresh page on which a case's setup has been played.
type Stage struct {
	*browser.Page
	selectors []string
}

var errPersonStep = errors.New("a person's step cannot be played on a live page")

// Stage opens a page for a case.
func (site Site) Stage(c *suite.Case) (*Stage, error) {
	base, err := url.Parse(site.URL)
	if err != nil {
		return nil, err
	}
	start := base
	if c.URL != "" {
		if start, err = base.Parse(c.URL); err != nil || start.Scheme != base.Scheme || start.Host != base.Host {
			return nil, c.File.Problem(c.Node.Get("url").Pos(), "%s: the url must be a path on the site that --url names", c.ID)
		}
	}
	setup, err := c.SetupSteps()
	if err != nil {
		return nil, err
	}
	page, err := site.Browser.Open(start.String())
	if err != nil {
		return nil, err
	}
	page.CallTimeout = site.CallTimeout
	stage := &Stage{Page: page}
	for _, check := range c.Page {
		stage.selectors = append(stage.selectors, check.Selector)
	}
	played, err := stage.play(setup)
	for i := 0; err == nil && i < len(played); i++ {
		if played[i].Code() != setup[i].Code() {
			err = fmt.Errorf("%s gave %s", played[i].Tool, Answer(played[i]))
		}
	}
	if err != nil {
		page.Close()
		return nil, c.File.Problem(c.Node.Get("setup").Pos(), "%s: the setup cannot be played: %v", c.ID, err)
	}
	return stage, nil
}

func (s *Stage) play(steps []replay.Step) (played []replay.Step, err error) {
	for _, step := range steps {
		if step.Actor() == domain.Person {
			return nil, errPersonStep
		}
		step.Result, step.Error = s.Call(step.Tool, step.Args)
		played = append(played, step)
	}
	return played, s.Context.Err()
}

// Seen returns what the case's page assertions find now.
func (s *Stage) Seen() (*value.Value, error) { return s.Observe(s.selectors) }

func (s *Stage) declarations() (tools []*value.Value) {
	for _, t := range s.Tools() {
		if t.Refused == "" {
			tools = append(tools, t.Declaration)
		}
	}
	return tools
}

// PlayScript plays a case's script on a fresh page, and grades it.
func (site Site) PlayScript(c *suite.Case) (*suite.Result, error) {
	run, err := c.ScriptRun()
	if err != nil {
		return nil, err
	}
	stage, err := site.Stage(c)
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	script := run.Steps
	if run.Steps, err = stage.play(script); err == nil {
		run.Page, err = stage.Seen()
	}
	if err != nil {
		return nil, c.File.Problem(c.Node.Pos(), "%s: %v", c.ID, err)
	}
	result, err := c.GradeOnPage(run)
	if err == nil {
		c.HoldToScript(result, script)
	}
	return result, err
}
