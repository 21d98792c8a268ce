package e2e

import "testing"

func TestACaseThatIsPlayedNowhereFails(t *testing.T) {
	p := newProject(t, map[string]string{"cases.yaml": `cases:
  - {id: show, expect: {calls: [{tool: show_picture}]}}
  - {id: later, state: {count: 5}, expect: {calls: [{tool: show_picture}], state: {count: 999}}}`})
	address := gallery(t)
	p.run(1, "eval --cases cases.yaml --url "+address, "it can be played nowhere")

	p.edit("cases.yaml", "state: {count: 5}, expect: {calls: [{tool: show_picture}], state: {count: 999}}", "prompt: Wait., expect: {maxCalls: 0}")
	p.run(0, "eval --cases cases.yaml --url "+address, "later is not played")
	p.edit("cases.yaml", "id: later", "id: later, mustPass: true")
	p.run(1, "eval --cases cases.yaml --url "+address, "later must pass, and is not played")
}
