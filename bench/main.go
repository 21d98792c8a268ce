// Bench times toolpact beside its peers, and prints the tables of docs/speed.md.
// It needs npm and micromamba, to install the peers and hyperfine. Run it with make bench.
package main

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"toolpact/internal/data/text"
)

//go:embed peers
var peerFiles embed.FS

// Everything runs in this folder, and these are the ways from there.
const (
	workFolder = "bench/.work"
	repo       = "../../"
	toolpact   = repo + "bin/toolpact"
	ticket     = " --contract " + repo + "contracts/ticket/v2.yaml --cases " + repo + "evals/ticket"
)

type peer struct{ name, command string }

// race is one job, as toolpact and as its peers do it.
type race struct {
	job, args string
	peers     []peer
}

func linting(job, file string) race {
	return race{job, "lint " + file, []peer{
		{"vacuum", "conda/bin/vacuum lint --ruleset peers/ruleset.yaml --skip-check -u=false " + file},
		{"Spectral", "node_modules/.bin/spectral lint --ruleset peers/ruleset.yaml " + file},
	}}
}

var races = []race{
	linting("lint 7 tools", "tools-7.json"),
	linting("lint 1,000 tools", "tools-1000.json"),
	linting("lint 10,000 tools", "tools-10000.json"),
	{"match 10,000 runs", "eval --cases evals.json --runs calls-10000.jsonl", []peer{{"agentevals", "node peers/match.mjs evals.json calls-10000.jsonl"}}},
}

// solos are timed alone, at each of their sizes. N stands for the size.
var solos = []struct {
	args  string
	sizes [2]int
}{
	{"lint tools-N.json", [2]int{1000, 10_000}},
	{"lint tools-N.yaml", [2]int{1000, 10_000}},
	{"lint tools-N.json --verbose --format sarif", [2]int{1000, 10_000}},
	{"diff tools-N.json changed-N.json", [2]int{1000, 10_000}},
	{"export tools-N.json", [2]int{1000, 10_000}},
	{"eval" + ticket + " --runs calls-N.jsonl", [2]int{10_000, 1_000_000}},
	{"eval" + ticket + " --runs calls-N.jsonl --format json", [2]int{10_000, 100_000}},
	{"eval" + ticket + " --runs calls-N.jsonl --format junit", [2]int{10_000, 100_000}},
	{"serve --mcp" + ticket + " --case untrusted-note --out served.jsonl < mcp-N.jsonl", [2]int{100, 1000}},
}

func main() {
	log.SetFlags(0)
	for _, stage := range []func() error{prepare, writeInputs, printRaces, printSolos} {
		if err := stage(); err != nil {
			log.Fatal(err)
		}
	}
}

func prepare() error {
	if err := errors.Join(os.MkdirAll(workFolder, 0o777), os.Chdir(workFolder)); err != nil {
		return err
	}
	for program, install := range map[string]string{
		"conda/bin/hyperfine":        "micromamba create --yes --quiet --prefix ./conda --channel conda-forge hyperfine vacuum",
		"node_modules/.bin/spectral": "npm install --silent --prefix . @stoplight/spectral-cli agentevals",
	} {
		if _, err := os.Stat(program); err == nil {
			continue
		} else if said, err := command(install).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", install, err, said)
		}
	}
	return errors.Join(os.RemoveAll("peers"), os.CopyFS(".", peerFiles))
}

func command(line string) *exec.Cmd {
	words := strings.Fields(line)
	return exec.Command(words[0], words[1:]...)
}

func printRaces() error {
	fmt.Print("| job | toolpact | peer | its time | ratio |\n|---|--:|---|--:|--:|\n")
	for _, r := range races {
		own, err := measure(toolpact + " " + r.args)
		if err != nil {
			return err
		}
		for _, p := range r.peers {
			theirs, err := measure(p.command)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %s | %s | %s | %.1fx |\n", r.job, own, p.name, theirs, theirs.Median/own.Median)
		}
	}
	return nil
}

func printSolos() error {
	fmt.Print("\n| command | N | time | memory | N | time | memory |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, solo := range solos {
		row := "| `" + strings.Replace(solo.args, ticket, " …", 1) + "` |"
		for _, size := range solo.sizes {
			took, err := measure(toolpact + " " + strings.ReplaceAll(solo.args, "-N.", fmt.Sprintf("-%d.", size)))
			if err != nil {
				return err
			}
			row += fmt.Sprintf(" %s | %s | %d MB |", text.Number(size), took, slices.Max(took.Memory)/1e6)
		}
		fmt.Println(row)
	}
	return nil
}

// timing is what hyperfine reports of one command.
type timing struct {
	Median   float64 `json:"median"`
	Memory   []int   `json:"memory_usage_byte"`
	Statuses []int   `json:"exit_codes"`
}

func (t timing) String() string { return fmt.Sprintf("%.0f ms", 1000*t.Median) }

func measure(line string) (timing, error) {
	line, input, _ := strings.Cut(line, " < ")
	hyperfine := command("conda/bin/hyperfine --shell none --ignore-failure --style none --min-runs 5 --export-json - --input " + cmp.Or(input, "null"))
	// A recorder reads the file that it adds to, which must not grow from one timing to the next.
	hyperfine.Args = append(hyperfine.Args, "--prepare", "rm -f served.jsonl", line)
	printed, err := hyperfine.Output()
	var report struct {
		Results [1]timing `json:"results"`
	}
	if err = errors.Join(err, json.Unmarshal(printed, &report)); err != nil {
		return timing{}, fmt.Errorf("%s: %w", line, err)
	} else if status := slices.Max(report.Results[0].Statuses); status > 1 { // 1 is a verdict on the input
		return timing{}, fmt.Errorf("%s: exit status %d", line, status)
	}
	return report.Results[0], nil
}
