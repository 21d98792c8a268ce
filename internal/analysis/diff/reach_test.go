package diff

import "testing"

func TestReach(t *testing.T) {
	const manual, auto = "form: manual", "form: autosubmit"
	runTable(t, "tools: [{name: t, %s}]", []row{
		{"submits itself", manual, auto, "weakened form-unattended"},
		{"becomes a script", manual, "", "weakened form-unattended"},
		{"waits", auto, manual, "breaking form-waits"},
		{"no longer a form", auto, "", "review form-changed"},
		{"not said to be a form", "", auto, ""},
		{"not said to wait", "", manual, ""},
		{"exposed", "", "exposedTo: ['https://a.test']", "weakened exposure-widened"},
		{"hidden", "exposedTo: ['https://a.test']", "", "breaking exposure-narrowed"},
		{"respelt", "exposedTo: ['https://a.test']", "exposedTo: ['https://A.test:443/cart']", ""},
	})
	runTable(t, "tools: [{name: other, form: manual}, {name: t, %s}]", []row{{"a script waits", "", manual, "breaking form-waits"}})
}

func TestAFormsSchema(t *testing.T) {
	runTable(t, "tools: [{name: t, form: autosubmit, inputSchema: {type: object, properties: {%s}}}]", []row{
		{"anchored", "a: {type: string, pattern: '[0-9]+'}", "a: {type: string, pattern: '[0-9]'}", "breaking schema-narrowed"},
		{"anchors spelt out", "a: {type: string, pattern: '[0-9]'}", "a: {type: string, pattern: '^[0-9]$'}", "safe schema-compatible"},
		{"a format", "a: {type: string, format: '^[0-2]$'}", "a: {type: string, format: '^[01]$'}", "breaking schema-narrowed"},
		{"a field beside no options", "a: {anyOf: [], enum: []}", "a: {anyOf: [], enum: []}, b: {type: number}", "safe param-added"},
		{"a field gone", "a: {type: string}", "", "breaking param-removed"},
	})
	runTable(t, "tools: [{name: t, inputSchema: {type: object, properties: {a: {type: string}%s}]", []row{
		{"not said to be a form", "}}", ", b: {type: string}}}, form: manual", "safe param-added"},
	})
}

func TestRoutePatterns(t *testing.T) {
	runTable(t, "tools: [{name: t, %s}]", []row{
		{"generalised", "routes: [/hotel/1]", "routes: ['/hotel/:id']", "review routes-widened"},
		{"specialised", "routes: ['/hotel/:id']", "routes: [/hotel/1]", "breaking routes-narrowed"},
		{"renamed", "routes: ['/hotel/:id']", "routes: ['/hotel/:slug']", ""},
		{"everywhere", "", "routes: ['/*']", ""},
	})
}
