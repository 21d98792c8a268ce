package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"

	"toolpact/domain"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// dialogs are the answers that a step has ready, and those that it has given.
type dialogs struct {
	ready []runs.Step
	// given counts the answers that no dialog step has claimed yet, and dismissed the dialogs that had none.
	given, dismissed int
}

// answer says what to do with a dialog, which blocks the page until it is answered.
// Confirming is a person's decision, so one that the script does not answer is dismissed.
func (d *dialogs) answer(opened *cdppage.EventJavascriptDialogOpening) cdppage.HandleJavaScriptDialogParams {
	if opened.Type == cdppage.DialogTypeBeforeunload {
		return cdppage.HandleJavaScriptDialogParams{Accept: true}
	} else if len(d.ready) == 0 {
		d.dismissed++
		return cdppage.HandleJavaScriptDialogParams{}
	}
	args := d.ready[0].Args
	d.ready = d.ready[1:]
	d.given++
	return cdppage.HandleJavaScriptDialogParams{Accept: args.Get("accept").IsTrue(), PromptText: args.Get("value").Or(value.Str("")).Text()}
}

func cannot(format string, args ...any) runs.Outcome {
	return runs.Failure(domain.Refuse(runs.ActionFailed, "Check the step and the page.", format, args...))
}

var inputName = text.Regexp(`\$\{(\w+)\}`)

// act takes a person's step: by hand, or by the steps that the site's settings give for an action.
func (p *Page) act(ctx context.Context, request target.Request) (outcome runs.Outcome, err error) {
	if request.IsByHand() {
		return p.byHand(ctx, request.Step, request.Dialogs)
	}
	steps, known := p.site.settings.Person[request.Person]
	if !known {
		return outcome, fmt.Errorf("the page has no way to take the person's action %s; give its steps under site.person in toolpact.yaml", request.Person)
	}
	input := request.Input.Or(request.Args)
	steps = slices.Concat(steps, request.Dialogs)
	for i := range steps {
		steps[i].Args = value.MapScalars(steps[i].Args, func(scalar *value.Value) *value.Value {
			if !inputName().MatchString(scalar.Str()) {
				return scalar
			}
			return value.Str(inputName().ReplaceAllStringFunc(scalar.Str(), func(written string) string {
				return input.Get(inputName().FindStringSubmatch(written)[1]).Or(value.Str("")).Text()
			}))
		})
	}
	for i, step := range steps[:len(steps)-len(request.Dialogs)] {
		if outcome, err = p.byHand(ctx, step, runs.DialogsAfter(steps, i)); err != nil || outcome.Error != nil {
			break
		}
	}
	return outcome, err
}

func (p *Page) byHand(ctx context.Context, step runs.Step, answers []runs.Step) (outcome runs.Outcome, err error) {
	if step.Person == runs.Dialog {
		return p.claimDialog(), nil
	}
	if err := p.beginStep(ctx, answers); err != nil {
		return outcome, err
	}
	var obstacle string
	switch step.Person {
	case runs.Goto:
		obstacle, err = p.goTo(ctx, step.Args.Get("url").Str())
	case runs.Fill:
		_, obstacle, err = p.reach(ctx, "fill", step.Args.Get("selector"), step.Args.Get("value"))
	default:
		obstacle, err = p.click(ctx, step.Args.Get("selector"))
	}
	if err != nil {
		return outcome, err
	} else if obstacle != "" {
		outcome = cannot("%s: %s", step.Args.Get("selector").Or(step.Args.Get("url")).Text(), obstacle)
	}
	return p.conclude(ctx, outcome)
}

// claimDialog says whether the step before opened the dialog that this one answered in advance.
func (p *Page) claimDialog() (outcome runs.Outcome) {
	p.tab.read(func() {
		if p.tab.dialogs.given == 0 {
			outcome = cannot("the step before opened no dialog")
		} else {
			p.tab.dialogs.given--
		}
	})
	return outcome
}

// reach tries one of the hook's actions until the element is there to take it, as a person would wait.
func (p *Page) reach(ctx context.Context, action string, args ...*value.Value) (result *value.Value, obstacle string, err error) {
	err = p.keepTrying(ctx, p.patience(), func() (bool, error) {
		result, err = p.tab.top.ask(ctx, action, args...)
		return result.Get("obstacle") == nil, err
	})
	return result, result.Get("obstacle").Str(), err
}

func (p *Page) click(ctx context.Context, selector *value.Value) (obstacle string, err error) {
	point, obstacle, err := p.reach(ctx, "aim", selector)
	if err != nil || obstacle != "" {
		return obstacle, err
	}
	for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		event := input.DispatchMouseEventParams{Type: kind, X: point.Get("x").Float(), Y: point.Get("y").Float(), Button: input.MouseButtonLeft, ClickCount: 1}
		bounded, cancel := context.WithTimeout(ctx, longestFreeze)
		err = errors.Join(err, tell(bounded, p.tab.top.session, input.DispatchMouseEvent, event))
		cancel()
	}
	return "", err
}

func (p *Page) goTo(ctx context.Context, route string) (obstacle string, err error) {
	address, err := p.site.resolve(route)
	if err != nil {
		return "", err
	}
	if address.Fragment != "" && address.String() == p.view.url { // the browser would only scroll
		if _, err := p.tab.navigate(ctx, originOf(address)+blankPath); err != nil {
			return "", err
		}
	}
	if _, err := p.tab.navigate(ctx, address.String()); err != nil {
		return err.Error(), ctx.Err()
	}
	if p.view, err = p.tab.settle(ctx, 0); err != nil {
		return "", err
	} else if err := p.strayed(ctx, address); err != nil {
		return err.Error(), ctx.Err()
	}
	return "", nil
}
