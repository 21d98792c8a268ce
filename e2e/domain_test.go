package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// hallProject is a domain with its page, and no case.
func hallProject(t *testing.T, site string) project {
	files := map[string]string{"toolpact.yaml": "suites:\n  - id: hall\n    contract: contract.yaml\n" + site}
	for _, name := range []string{"contract.yaml", "domain.yaml", "index.html"} {
		files[name] = readFile(t, filepath.Join(repo, "internal/analysis/search/testdata", name))
	}
	return newProject(t, files)
}

const hallSite = `    site:
      url: http://localhost:3000/
      state: window.hall
      person: {confirm: [{click: "#confirm"}]}
`

func TestCheckAndProbeSearchTheDomain(t *testing.T) {
	p := hallProject(t, "")
	p.run(0, "probe contract.yaml", "every state that the values tried lead to")
	p.run(0, "probe contract.yaml --budget 20", "was cut off", "--budget allows more")
	p.edit("domain.yaml", "      - guard: confirmed # release\n", "")
	p.run(1, "check", "breaks the invariant a_confirmed_order_stands", "step 2: the person: confirm")
	p.run(1, "probe contract.yaml --write-cases found.yaml")
	p.run(1, "eval --contract contract.yaml --cases found.yaml", "step 3, release_seats, breaks the invariant")
}

func TestAgainstRunsBothDomains(t *testing.T) {
	p := hallProject(t, "")
	commit := exec.Command("sh", "-c", "git init -q && git add . && git commit -qm first")
	commit.Dir, commit.Env = p.folder, append(os.Environ(), gitEnv...)
	must(t, commit.Run())
	p.edit("domain.yaml", ">= 45", ">= 40")
	p.run(0, "check --against HEAD") // no order is worth from 40 to 45
	p.edit("domain.yaml", ">= 40", ">= 30")
	output := p.run(1, "check --against HEAD", "a call that was refused with TOO_FEW now succeeds", "step 2: add_lounge")
	entry := regexp.MustCompile(`\{tool: .*guard-weakened.*\}`).FindString(output)
	p.write("toolpact.yaml", p.read("toolpact.yaml")+"    accept: ["+strings.Replace(entry, "WHY", "cheaper", 1)+"]\n")
	p.run(0, "check --against HEAD")
	p.edit("domain.yaml", ">= 30", ">= 5")
	p.run(1, "check --against HEAD", "now succeeds")
}

func TestCheckHoldsAPageToItsDomain(t *testing.T) {
	p := hallProject(t, hallSite)
	check, sound := "check --url "+p.serve(), p.read("index.html")
	p.run(0, check, "It agrees with its domain")
	for _, drift := range []struct{ old, new, message, steps string }{
		{"seatsCost() < 45", "seatsCost() <= 45", "add_lounge fails with TOO_FEW on the site", "2 steps"},
		{"        hall.lounge = false;\n", "", "the result's due of release_seats", "3 steps"},
		{"release?.abort();", "return;", "release_seats is on offer on the site, and not on the domain", "2 steps"},
		{"if (seatsCost() > 0) hall.confirmed", "hall.confirmed", "after confirm, the state's confirmed is true", "1 step"},
		{`hall.confirmed ? refuse("CONFIRMED") : `, "", "with CONFIRMED on the domain", "3 steps"},
	} {
		p.write("index.html", sound)
		p.edit("index.html", drift.old, drift.new)
		p.run(1, check, drift.message, "leaves its domain in "+drift.steps)
	}
}

func TestOnlyAllowedCallsHoldAPageToItsDomain(t *testing.T) {
	p := hallProject(t, hallSite+"      calls: read\n")
	check := "check --url " + p.serve()
	p.edit("index.html", "seatsCost() < 45", "seatsCost() < 1")
	p.edit("index.html", "if (seatsCost() > 0) hall.confirmed", "hall.confirmed")
	p.run(0, check, "hold_seats: it is not read-only", `the person's confirm: it needs "calls: write"`)
	p.edit("toolpact.yaml", "calls: read", "probe: false")
	p.run(0, check)

	p.edit("toolpact.yaml", "probe: false", "calls: write")
	p.edit("toolpact.yaml", `      person: {confirm: [{click: "#confirm"}]}`+"\n", "")
	p.edit("domain.yaml", "  add_lounge:\n", "  add_lounge:\n    class: terminal\n")
	p.write("toolpact.yaml", p.read("toolpact.yaml")+"lint: {failOn: never}\n")
	p.run(0, check, "add_lounge: it is consequential or destructive", "site.person does not say how")
	p.edit("toolpact.yaml", "calls: write", "calls: all")
	p.run(1, check, "add_lounge succeeds on the site")
}
