package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

func hides(t *testing.T, printed string) {
	t.Helper()
	if strings.Contains(printed, "hush") {
		t.Errorf("a secret is in:\n%s", printed)
	}
}

func withCredentials(url string) string {
	return strings.Replace(url, "://", "://ann:hush1@", 1) + "?token=hush2#key=hush3"
}

func TestAPagesCredentialsReachNoReport(t *testing.T) {
	needBrowser(t)
	page := "<script>" + registers("look", `description: "Looks."`) + "</script>"
	url := withCredentials(site(t, map[string]string{"index.html": page}) + "/")
	settings := tempFile(t, "toolpact.yaml", fmt.Sprintf("suites: [{id: page, contract: %q, lint: {failOn: info}}]", url))
	for _, format := range []string{"json", "sarif"} {
		stdout, stderr := toolpact(t, 1, "lint", url, "--config", settings, "--format", format)
		hides(t, stdout+stderr)
	}
}

func TestAURLsCredentialsReachNoError(t *testing.T) {
	url := withCredentials("http://127.0.0.1:1/")
	evaluate := []string{"eval", "--contract", "contracts/ticket/v2.yaml", "--cases", "evals/ticket"}
	for _, args := range [][]string{
		append(evaluate, "--runs", url),
		append(evaluate, "--state="+url+" hush4"),
		append(evaluate, "--url", strings.TrimPrefix(url, "http://")),
		append(evaluate, "--url", "http://ann:hush/1@127.0.0.1:1/"),
		{"check", url},
	} {
		_, stderr := toolpact(t, 2, args...)
		hides(t, stderr)
	}
}

func TestWhatAnEndpointEchoesIsHidden(t *testing.T) {
	t.Setenv("TOOLPACT_API_KEY", "hush-key")
	url := endpoint(t, func(w http.ResponseWriter, r *http.Request, _ *value.Value) {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprintf(w, `{"detail":"\u0068ush-key may not use %s"}`, r.URL)
	})
	_, stderr := record(t, 2, withCredentials(url))
	hides(t, stderr)
	same(t, "the rest is shown", strings.Contains(stderr, "may not use /v1/chat"), true)
}

func TestOnlyARealKeyIsHiddenInTheModelsWords(t *testing.T) {
	for key, want := range map[string]string{
		"anything": "anything", "lm-studio": "lm-studio", "not-needed": "not-needed", "function": "function",
		"sk-live-key": "[key]", "a8F3kq/0Zx": "[key]",
	} {
		t.Setenv("TOOLPACT_API_KEY", key)
		out, _ := record(t, 0, endpoint(t, func(w http.ResponseWriter, _ *http.Request, body *value.Value) {
			if body.Get("messages").Len() == 1 {
				calls(w, "search_support_tickets", fmt.Sprintf(`{"query":%q}`, key))
			} else {
				says(w, key)
			}
		}))
		run := recordedRuns(t, out)[0]
		same(t, "the argument", run.At("steps", "0", "args", "query").Str(), want)
		same(t, "the reply", run.Get("reply").Str(), want)
	}
}
