package answer

import (
	"fmt"
	"testing"

	"toolpact/internal/data/value"
)

func TestRead(t *testing.T) {
	for output, want := range map[string]string{
		`{"total":1}`:                      `{"total":1}`,
		`"{\"city\":\"Orléans\"}"`:         `{"city":"Orléans"}`,
		`{"error":null,"ok":true}`:         `{"error":null,"ok":true}`,
		`{"error":3}`:                      `{"error":3}`,
		`{"error":[]}`:                     `{"error":[]}`,
		`{"error":404}`:                    `TOOL_ERROR: {"error":404}`,
		`{"error":["No"]}`:                 `TOOL_ERROR: {"error":["No"]}`,
		`{"error":{}}`:                     `{"error":{}}`,
		`{"id":7,"status":"error"}`:        `{"id":7,"status":"error"}`,
		`"Errors found: 0"`:                `"Errors found: 0"`,
		`"Error rate is 2%"`:               `"Error rate is 2%"`,
		`{"content":[{"title":"a post"}]}`: `{"content":[{"title":"a post"}]}`,
		`{"content":[{"type":"text","text":"{\"a\":1}"}]}`:                         `{"a":1}`,
		`{"content":[{"type":"text","text":"One."}],"structuredContent":{"a":1}}`:  `{"a":1} with 1 blocks`,
		`{"content":[{"type":"text","text":"One."},{"type":"image"}]}`:             `"One." with 2 blocks`,
		`{"error":{"code":"GONE","message":"No"}}`:                                 "GONE: No",
		`{"error":{"code":404,"message":"No"}}`:                                    "TOOL_ERROR: 404: No",
		`{"error":{"message":"No"}}`:                                               "TOOL_ERROR: No",
		`{"error":"No"}`:                                                           "TOOL_ERROR: No",
		`{"error":true,"message":"No"}`:                                            "TOOL_ERROR: No",
		`{"ok":false,"code":"GONE","reason":"No"}`:                                 "GONE: No",
		`{"success":false,"message":"No"}`:                                         "TOOL_ERROR: No",
		`{"status":"error","message":"No"}`:                                        "TOOL_ERROR: No",
		`"Error: no"`:                                                              "TOOL_ERROR: Error: no",
		`"Error loading it"`:                                                       "TOOL_ERROR: Error loading it",
		`{"isError":true,"content":[{"type":"text","text":"No"}]}`:                 "TOOL_ERROR: No",
		`{"content":[{"type":"text","text":"{\"ok\":false,\"message\":\"No\"}"}]}`: "TOOL_ERROR: No",
	} {
		outcome := Read(value.MustParse(output), nil)
		got := outcome.Result.String()
		if outcome.Error != nil {
			got = outcome.Error.Error()
		} else if outcome.Content != nil {
			got += fmt.Sprintf(" with %d blocks", outcome.Content.Len())
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", output, got, want)
		}
	}
}

func TestASitesOwnConvention(t *testing.T) {
	fails := func(result *value.Value) bool { return result.Get("rc").Int() != 0 }
	for output, want := range map[string]bool{`{"rc":3}`: true, `{"rc":0,"ok":false}`: false, `{"isError":true}`: true} {
		if got := Read(value.MustParse(output), fails).Error != nil; got != want {
			t.Errorf("%s: failed is %t", output, got)
		}
	}
}
