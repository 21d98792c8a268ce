package config_test

import (
	"fmt"
	"testing"

	"toolpact/internal/run/suitetest"
	"toolpact/internal/spec/config"
)

func TestTheLintTargetFollowsTheSite(t *testing.T) {
	for written, want := range map[string]string{
		`site: {url: "http://localhost/"}`:                    "[webmcp]",
		`site: {url: "mcp:serve"}`:                            "[mcp]",
		`site: {url: "mcp:serve"}, lint: {targets: [openai]}`: "[openai]",
	} {
		files := suitetest.Files{"toolpact.yaml": "suites: [{id: s, contract: c.yaml, " + written + "}]"}
		project, err := config.Load(files, "toolpact.yaml")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(project.Suites[0].Lint.Targets); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}
