package explore

import (
	"slices"
	"strings"

	"toolpact/internal/data/text"
	"toolpact/internal/spec/config"
	"toolpact/internal/spec/contract"
	"toolpact/internal/spec/runs"
	"toolpact/internal/target"
)

// May reports whether toolpact may call a tool unasked.
func (x *Explorer) May(t *contract.Tool) bool { return x.Site.MayCall(t) }

// verbOf returns the first word of a tool's name that is among some, or "". Names such as cart_add put it last.
func verbOf(t *contract.Tool, verbs string) string {
	known := strings.Fields(verbs)
	for _, word := range text.Words(t.Name) {
		if slices.Contains(known, word) {
			return word
		} else if slices.Contains(allVerbs, word) {
			break
		}
	}
	return ""
}

const (
	readingVerbs  = "get list search find read lookup query fetch describe count browse inspect"
	removingVerbs = "remove delete cancel clear return drop discard archive undo reset revoke empty void abandon logout unassign"
	movingVerbs   = "open go goto navigate show view switch visit back next select"
	changingVerbs = "add create set update edit change rename move mark save assign toggle renew book reserve apply put post " +
		"schedule place increase decrease pin tag rate complete close enable disable write record log choose pick"
)

var allVerbs = strings.Fields(readingVerbs + " " + removingVerbs + " " + movingVerbs + " " + changingVerbs)

// IsMarkedReadOnly reports whether the tool says that it changes nothing.
func (t *Tool) IsMarkedReadOnly() bool { return t.Annotations().Get(contract.ReadOnlyHint).IsTrue() }

// IsForm reports whether the tool is a form of the page.
func (t *Tool) IsForm() bool { return t.Node.Get("form") != nil }

// Reads reports whether the tool changes nothing, by its hint or else by its name.
func (t *Tool) Reads() bool {
	return t.IsMarkedReadOnly() || t.Annotations().Get(contract.ReadOnlyHint) == nil && verbOf(t.Tool, readingVerbs) != ""
}

// Removes reports whether the tool's name says that it takes something away.
func (t *Tool) Removes() bool { return !t.Reads() && verbOf(t.Tool, removingVerbs) != "" }

// Navigates reports whether the tool's name says that it shows something else.
func (t *Tool) Navigates() bool { return verbOf(t.Tool, movingVerbs) != "" }

// Changes reports whether the tool's name promises a change.
func (t *Tool) Changes() bool {
	return !t.Reads() && (t.Removes() || verbOf(t.Tool, changingVerbs) != "")
}

// surveys reports whether the tool can be called to see how things stand.
func (x *Explorer) surveys(t *Tool) bool {
	return t.Reads() && !t.Moves && t.Hangs == nil && x.May(t.Tool)
}

// MayTake reports whether a person's step is one that exploring takes under some settings: a link, a route, or a form's button.
func MayTake(site *config.Site, step runs.Step) bool {
	selector := step.Args.Get("selector").Str()
	isLink := strings.HasPrefix(selector, "a[href=") && !harmful().MatchString(selector)
	isRoute := step.Person == runs.Goto && !harmful().MatchString(step.Args.Get("url").Str())
	return step.Person == runs.Click && isLink || isRoute || site.AllowedCalls() == config.AllCalls
}

var harmful = text.Regexp(`(?i)log[ _-]?(out|off)|sign[ _-]?(out|off)|delete|remove|destroy|unsubscribe|deactivate|revoke|cancel|reset|clear|purge|discard|disconnect|` +
	`trash|empty|erase|wipe|terminate|close.account|/(act|actions?|do)/|[?&](action|do|op|cmd)=|` +
	`abmeld|auslogg|l(ö|oe)sch|entfern|d[eé]connex|d[eé]connect|supprim|cerrar.sesi|\bsalir|elimina|borrar|\besci\b|\bsair\b|exclu[ií]r|apagar|` +
	`uitlog|afmeld|verwijder|wyloguj|usuń|logga.ut|выйти|выход|удал|ログアウト|削除|退出|注销|登出|删除|刪除|로그아웃|삭제`)

var isFile = text.Regexp(`(?i)\.(pdf|zip|csv|json|xml|txt|md|png|jpe?g|gif|svg|webp|mp[34]|ics)$`)

// mayFollow reports whether a link is to a page, and is safe to take.
func mayFollow(link target.Link) bool {
	return !harmful().MatchString(link.Href+" "+link.Text) && !isFile().MatchString(contract.RouteOf(link.URL))
}
