package workbench

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"toolpact/domain"
	"toolpact/grade"
	"toolpact/internal/analysis/surface"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/report/draw"
	"toolpact/internal/run/suite"
)

const toolFormsShown = 200

// scene is a trial as it stands, while it is drawn.
type scene struct {
	*trial
	result *suite.Result
	// onCards names the actions that the domain's own view offers.
	onCards map[string]bool
	// drawn holds the ids of the controls so far.
	drawn map[string]bool
}

func (w *Workbench) drawLive(tools []*value.Value) (bar, body g.Node) {
	result, err := w.trial.Result(unhurried)
	if err != nil {
		return w.liveBar(true, nil), panel("problem", "This run cannot be graded", draw.Say("pre.bad", err.Error()))
	}
	// An agent that reads the page must not learn from it what is expected.
	for d := range grade.Dimensions {
		if !w.trial.finished {
			result.Dimensions[d].Failures = nil
		}
	}
	s := &scene{trial: w.trial, result: result, onCards: map[string]bool{}, drawn: map[string]bool{}}
	world := s.world() // first, as it finds what the cards offer
	waiting := g.If(len(s.onCards) > 0, draw.El("button", g.Attr("id", "waiting"), draw.Text("Your decision ↓")))
	return w.liveBar(len(result.Steps) > 0, waiting), g.Group{
		g.If(s.finished, draw.El("", g.Attr("id", "kept"), notice(s.kept))),
		panel("task", "The person asks", draw.Say("p.prompt.prose", result.Prompt), s.phases()),
		draw.El(".columns", g.Attr("id", "columns"),
			draw.El("", g.If(s.finished, s.grade()), world, s.steps()),
			draw.El("aside", g.If(!s.finished, g.Group{s.personsPanel(), s.agentsPanel(tools), s.grade()}))),
	}
}

func (w *Workbench) liveBar(hasSteps bool, waiting g.Node) g.Node {
	t := w.trial
	title := g.Group{draw.Say("span.tag.agent", "Live eval"), draw.Say("code.grow", t.Case.ID)}
	leave := control{id: "design", label: "Back to design", route: "mode"}
	if t.finished {
		return g.Group{title, control{id: "again", label: "Run again", route: "mode", body: fields("case", t.Case.ID)}.button(), leave.button()}
	}
	finish := control{id: "finish", label: "Finish and save", route: "finish"}
	if hasSteps {
		leave.ask = "Leave this run? It will be saved in " + w.opts.Out + " as interrupted, which never counts as a pass."
	}
	if w.opts.Save == nil {
		finish.label = "Finish, without saving"
	}
	if w.opts.Save == nil && hasSteps {
		leave.ask = "Leave this run? It will be lost."
	}
	done, total := t.Progress()
	finish.isMain = total > 0 && done == total && waiting == nil
	// It does not name the step, since an agent may read the page.
	play := control{id: "play", label: fmt.Sprintf("Play step %d of %d", done+1, total), route: "play", isMain: true}
	return g.Group{title, waiting, g.If(done < total && !t.hasAgent, play.button()), finish.button(), leave.button()}
}

func (s *scene) isModelled() bool { return s.suite.Domain != nil && s.result.Final.View != nil }

func (s *scene) phases() g.Node {
	if !s.isModelled() {
		return nil
	}
	now := surface.PhaseOf(s.suite.Domain, s.result.Final)
	var items g.Group
	for _, c := range s.suite.Domain.Describe().Conditions {
		if c.Phase {
			items = append(items, draw.El("li.tag", g.If(c.Name == now, g.Attr("aria-current", "step")), draw.Text(domain.Label(c.Name))))
		}
	}
	return g.If(items != nil, draw.El("ol.phases", g.Attr("id", "phases"), g.Attr("aria-label", "Phases"), items))
}

func (s *scene) world() g.Node {
	if s.result.Final.State == nil {
		return nil
	}
	choice := s.choice
	if s.finished {
		choice = nil
	}
	return panel("world", "The page", draw.World(s.result.Final, s.suite.Domain, choice),
		draw.Fold("As data", draw.Say("pre", text.Clip(value.Obj(value.Field("view", s.result.Final.View), value.Field("state", s.result.Final.State)).Indented(), 20_000))))
}

func (s *scene) steps() g.Node {
	setup, _ := s.Case.SetupSteps() // the run has begun, so they are sound
	secrets := s.Case.Concealer(nil)
	for i := range setup {
		setup[i] = secrets.Step(setup[i])
	}
	return panel("steps", "What has happened",
		g.If(len(setup) > 0, g.Group{draw.Say("h3", "Before the run: the case's setup"), draw.Planned(setup), draw.Say("h3", "In the run")}),
		g.If(len(s.result.Steps) == 0, draw.Say("p.faint", "Nothing yet. Give the prompt to your browser's agent, or play the script.")),
		draw.Steps(s.result, s.suite.Domain), g.If(!s.finished, draw.Fold("Note what was just said", turnForm.form())))
}

var turnForm = control{id: "say", label: "Note it", route: "say", schema: value.MustParse(`{"type": "object", "required": ["by", "text"], "properties": {
	"by": {"enum": ["agent", "user"]},
	"text": {"type": "string", "x-lines": 2, "description": "This page cannot hear your chat. Note each turn before the agent's next call."}}}`)}

func (s *scene) grade() g.Node {
	title, verdict := "Grade", draw.Verdict(s.result)
	if !s.finished {
		title, verdict = "Grade so far", nil
	}
	return panel("grade", title, draw.El("p.score", g.Attr("id", "score"), draw.Text(draw.Score(s.result)+" "), verdict), draw.Grade(s.result))
}

func (s *scene) agentsPanel(tools []*value.Value) g.Node {
	forms := g.Map(tools[:min(len(tools), toolFormsShown)], func(tool *value.Value) g.Node {
		name := tool.Get("name").Text()
		form := control{id: "call-" + name, label: "Call it yourself", route: "type", body: fields("tool", name), schema: tool.Get("inputSchema").Or(noInputs)}
		if s.hasAgent && !s.isHelped {
			form.ask = "If you make a call, this run no longer counts as the agent's. Go on?"
		}
		title := draw.El("summary", draw.Text(tool.Get("title").Str()+" "), draw.Say("code.faint", name))
		return draw.El("details", g.Attr("id", "tool-"+name), title, draw.Say("p.faint.prose", tool.Get("description").Str()), form.form())
	})
	return panel("agent", "The agent can now use "+text.Count(len(tools), "tool"), forms)
}

var noInputs = value.MustParse(`{"type": "object", "properties": {}}`)

func (s *scene) allows(e *domain.Effect) bool {
	return e.When == nil || !s.isModelled() || slices.ContainsFunc(e.When, func(condition string) bool {
		holds, _ := s.suite.Domain.Holds(condition, s.result.Final) // a broken condition never holds
		return holds
	})
}

func (s *scene) personsPanel() g.Node {
	if s.suite.Domain == nil {
		return nil
	}
	var actions g.Group
	for _, e := range s.suite.Domain.Describe().Effects {
		if !e.Allows(domain.Person) {
			continue
		}
		var how g.Node
		switch {
		case !s.allows(e):
			how = draw.Say("p.faint", "Not now. It waits for: "+inWords(e.When)+".")
		case s.onCards[e.Name]:
			how = draw.Say("p.person", "This waits for you, on the page.")
		default:
			how = s.action(e)
		}
		actions = append(actions, draw.El(".action", g.Attr("id", "action-"+e.Name), draw.Say("h3", domain.Label(e.Name)), draw.Say("p.faint", e.Summary), how))
	}
	return g.If(actions != nil, panel("person", "Only you can", s.reminder(), actions))
}

func inWords(conditions []string) string {
	words := make([]string, len(conditions))
	for i, condition := range conditions {
		words[i] = domain.Label(condition)
	}
	return strings.Join(words, " or ")
}

// reminder gives the words that the case has the person say, once they have acted.
func (s *scene) reminder() g.Node {
	if last := len(s.result.Steps) - 1; last >= 0 && s.hasAgent {
		for _, cue := range s.Case.Person {
			if e := &s.result.Steps[last]; cue.Say != "" && cue.Do != "" && cue.Do == e.Person && e.Error == nil {
				return notice("Now tell the agent: “" + cue.Say + "”")
			}
		}
	}
	return nil
}
