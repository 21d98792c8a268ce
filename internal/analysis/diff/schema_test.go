package diff

import (
	"fmt"
	"strings"
	"testing"
)

const (
	withSchema = "{name: t, inputSchema: %s}"
	withParam  = "{name: t, inputSchema: {properties: {x: %s}}}"
	compatible = "safe schema-compatible"
)

func TestInputSchemas(t *testing.T) {
	const node = `{properties: {name: {maxLength: %d}, kids: {items: {$ref: "#"}}}}`
	const shared = `{properties: {a: {$ref: "#/$defs/n"}, b: {$ref: "#/$defs/n"}}, $defs: {n: {type: integer, maximum: %d}}}`
	const sealed = `{allOf: [{properties: {a: {maximum: %d}}}], unevaluatedProperties: false}`
	const draft4 = `{$schema: "http://json-schema.org/draft-04/schema#", properties: {a: {maximum: %d}}}`
	runTable(t, withSchema, []row{
		{"key order", "{type: object, required: []}", "{required: [], type: object}", ""},
		{"a comment", "{$comment: a}", "{$comment: b}", ""},
		{"new optional", "{properties: {a: {}}}", "{properties: {a: {}, b: {type: string}}}", "safe param-added: the parameter b"},
		{"first parameter", "{type: object}", "{type: object, properties: {b: {type: string}}}", "safe param-added"},
		{"new required", "{}", "{properties: {a: {type: string}, b: {}}, required: [a, b]}",
			"breaking param-required: now a is required\nbreaking param-required: now b is required"},
		{"required with another", "{properties: {a: {}, b: {}}}", "{properties: {a: {}, b: {}}, dependentRequired: {a: [b]}}",
			"breaking param-required: now b is required when a"},
		{"removed from open", "{properties: {a: {}}}", "{properties: {}}", "breaking param-removed: the parameter a is no longer"},
		{"removed from closed", "{properties: {a: {}, b: {}}, additionalProperties: false}", "{additionalProperties: false}",
			"breaking param-removed: now a is not a known\nbreaking param-removed: now b is not a known"},
		{"taken by a map", "{properties: {a: {type: string}}, additionalProperties: false}", "{additionalProperties: {type: string}}", compatible},
		{"closed", "{properties: {a: {}}}", "{properties: {a: {}}, additionalProperties: false}", "breaking object-closed"},
		{"a break beside a doubt", `{properties: {a: {maximum: 9}, b: {pattern: "^(a)\\1"}}}`, `{properties: {a: {maximum: 5}, b: {pattern: "^(a)\\1?"}}}`,
			"breaking schema-narrowed: now a\nunknown schema-undecided: the schema of b changed"},
		{"an untouched hard part", `{properties: {a: {maximum: 5}, b: {not: {pattern: "^(a)\\1"}, description: x}}}`,
			`{properties: {a: {maximum: 9}, b: {not: {pattern: "^(a)\\1"}, description: x}}}`, compatible},
		{"recursion", fmt.Sprintf(node, 4), fmt.Sprintf(node, 3), "breaking schema-narrowed: now name"},
		{"each use of a definition", fmt.Sprintf(shared, 9), fmt.Sprintf(shared, 5), "breaking schema-narrowed: now a\nbreaking schema-narrowed: now b"},
		{"sealed, narrowed", fmt.Sprintf(sealed, 9), fmt.Sprintf(sealed, 5), "breaking schema-narrowed: now a"},
		{"sealed, widened", fmt.Sprintf(sealed, 5), fmt.Sprintf(sealed, 9), compatible},
		{"no proofs in draft 4", fmt.Sprintf(draft4, 9), fmt.Sprintf(draft4, 5), "breaking schema-narrowed\nunknown schema-undecided: the schema changed"},
		{"new unusable", "{}", "{minimum: x}", "unknown schema-undecided: the new schema cannot be checked"},
		{"old unusable", "{minimum: x}", "{}", "unknown schema-undecided: the old schema cannot be checked"},
	})
}

func TestOneParameter(t *testing.T) {
	const typed = "{type: object, properties: {a: {type: number}}}"
	const gained = "breaking schema-narrowed: now x.a must be of type number\nsafe param-added"
	const optional = "{anyOf: [{type: object, properties: {a: {maximum: %[1]d}, b: {maximum: %[1]d}}}, {type: 'null'}]}"
	const pet = "{type: object, required: [is], properties: {is: {const: %s}, %s}}"
	pets := func(cat, dog string) string {
		return "{oneOf: [" + fmt.Sprintf(pet, "cat", cat) + ", " + fmt.Sprintf(pet, "dog", dog) + "]}"
	}
	runTable(t, withParam, []row{
		{"widened", "{maximum: 5}", "{maximum: 9}", compatible},
		{"a repeated value", "{enum: [s, m]}", "{enum: [s, m, s]}", compatible},
		{"both bounds", "{minimum: 1, maximum: 9}", "{minimum: 2, maximum: 5}",
			"breaking schema-narrowed: now x must be at least 2\nbreaking schema-narrowed: now x must be at most 5"},
		{"within items", "{items: {properties: {a: {}, b: {}}}}", "{items: {properties: {a: {type: string}, b: {}}, required: [b]}}",
			"breaking schema-narrowed: now x[0].a\nbreaking param-required: now x[0].b"},
		{"within a nullable", fmt.Sprintf(optional, 9), fmt.Sprintf(optional, 5), "breaking schema-narrowed: now x.a\nbreaking schema-narrowed: now x.b"},
		{"within each branch", pets("n: {}", "n: {}"), pets("n: {type: string}", "n: {type: integer}"),
			"breaking schema-narrowed: now x.n must be of type string\nbreaking schema-narrowed: now x.n must be of type integer"},
		{"removed from one branch", pets("n: {}", "n: {}"), pets("", "n: {}"), "breaking param-removed: the parameter x.n"},
		{"a branch dropped", pets("n: {}", "m: {}"), fmt.Sprintf(pet, "cat", "n: {}, m: {}"), "breaking schema-narrowed: now x.is"},
		{"moved to another branch", pets("n: {}", "m: {}"), pets("n: {}, m: {}", "m: {}"), compatible},
		{"a branch's words", pets("n: {title: a}", "n: {title: b}"), pets("n: {title: b}", "n: {title: a}"), "review title-changed\nreview title-changed"},
		{"words of every branch", pets("n: {title: a}", "n: {title: a}"), pets("n: {title: b}", "n: {title: b}"), "review title-changed"},
		{"removed from a plain union", "{anyOf: [{properties: {a: {}}, additionalProperties: false}, {const: 1}]}",
			"{anyOf: [{additionalProperties: false}, {const: 1}]}", "breaking schema-narrowed: now x fits none"},
		{"removed from a map's values", "{additionalProperties: {properties: {a: {}}}}", "{additionalProperties: {}}",
			"breaking param-removed: the parameter x.*.a"},
		{"no longer an object", "{type: array, items: {properties: {a: {}}}}", "{type: string}", "breaking schema-narrowed"},
		{"an empty record", "{type: object, additionalProperties: {}}", typed, gained},
		{"a true record", "{type: object, properties: {}, additionalProperties: true}", typed, gained},
		{"a typed record", "{type: object, additionalProperties: {type: string}}", typed, gained},
		{"a bare object", "{type: object}", typed, gained},
		{"a record that fits", "{type: object, additionalProperties: {type: integer}}", typed, "safe param-added"},
		{"a closed object", "{type: object, additionalProperties: false}", typed, "safe param-added"},
		{"notes", "{description: a, default: 1, examples: [1]}", "{description: b, default: 2, deprecated: true}",
			`review description-changed: the description of x changed from "a" to "b"
			review default-changed: the default of x changed from 1 to 2
			review examples-changed: the examples of x changed from [1] to nothing
			review deprecated-changed`},
		{"notes in another order", "{anyOf: [{title: a}, {title: b}]}", "{anyOf: [{title: b}, {title: a}]}", ""},
		{"notes of two branches", "{anyOf: [{title: b}, {title: a}]}", "{anyOf: [{title: c}, {title: a}]}",
			`review title-changed: the title of x changed from ["a","b"] to ["a","c"]`},
	})
}

func TestEveryBreakIsToldWithItsOwnDigest(t *testing.T) {
	const count = 200
	tool := func(most int) string {
		var params []string
		for i := range count {
			params = append(params, fmt.Sprintf("p%d: {type: integer, maximum: %d}", i, most))
		}
		return fmt.Sprintf(withParam, "{properties: {"+strings.Join(params, ", ")+"}}")
	}
	r := between(t, tool(9), tool(5))
	digests := map[string]bool{}
	for _, c := range r.Changes {
		digests[c.From] = c.Witness != nil
	}
	if r.Summary.Breaking != count || len(digests) != count {
		t.Errorf("got %d breaks, with %d digests", r.Summary.Breaking, len(digests))
	}
}

func TestOutputSchemas(t *testing.T) {
	const kept = "review output-changed"
	const closed = "{type: object, properties: {a: {}%s}, additionalProperties: false}"
	const list = "{properties: {rows: {type: array, items: {$ref: '#/$defs/row'}}}, $defs: {row: {type: object, %s}}}"
	const either = "{oneOf: [{properties: {a: {properties: {%s}}}, additionalProperties: false}, {properties: {b: {}}, additionalProperties: false}]}"
	runTable(t, "{name: t, outputSchema: %s}", []row{
		{"the same", "{type: object}", "{type: object}", ""},
		{"added", "null", "{type: object}", kept},
		{"dropped", "{type: object}", "null", "breaking output-removed"},
		{"an empty one dropped", "{description: Anything.}", "null", kept},
		{"reworded", "{type: object, title: a}", "{type: object, title: b}", kept},
		{"a required field removed", "{properties: {a: {}, b: {}}, required: [a, b]}", "{properties: {a: {}}, required: [a]}",
			"breaking output-field-removed: the result no longer has the field b"},
		{"an optional field removed", fmt.Sprintf(closed, ", b: {}"), fmt.Sprintf(closed, ""), "breaking output-field-removed"},
		{"a new field", fmt.Sprintf(closed, ""), fmt.Sprintf(closed, ", b: {type: string}"), kept},
		{"no longer required", "{properties: {a: {}}, required: [a]}", "{properties: {a: {}}}", "breaking output-field-optional: the result may now lack a"},
		{"now required", "{properties: {a: {}}}", "{properties: {a: {}}, required: [a]}", kept},
		{"null allowed", "{properties: {a: {type: string}}}", "{properties: {a: {type: [string, 'null']}}}",
			"breaking output-widened: the result may now break the old promise that a must be of type string, not null"},
		{"the whole widened", "{type: object}", "{}", "breaking output-widened: the result may now break the old promise that it must"},
		{"an enum widened", "{properties: {a: {enum: [x]}}}", "{properties: {a: {enum: [x, y]}}}", "breaking output-widened"},
		{"an enum narrowed", "{properties: {a: {enum: [x, y]}}}", "{properties: {a: {enum: [x]}}}", kept},
		{"in a list", fmt.Sprintf(list, "properties: {a: {type: integer}, b: {}}"), fmt.Sprintf(list, "properties: {a: {type: number}}"),
			"breaking output-widened: the result may now break the old promise that rows[0].a\n" +
				"breaking output-field-removed: the result no longer has the field rows[0].b"},
		{"a branch dropped", "{anyOf: [{type: object, properties: {a: {}}}, {type: string}]}", "{type: string}", kept},
		{"removed in a plain union", fmt.Sprintf(either, "m: {}, n: {}"), fmt.Sprintf(either, "m: {}"),
			"breaking output-field-removed: the result no longer has the field a.n"},
		{"new in a plain union", fmt.Sprintf(either, "m: {}"), fmt.Sprintf(either, "m: {}, n: {}"), kept},
		{"undecided", `{properties: {a: {pattern: "^(a)\\1?"}}}`, `{properties: {a: {pattern: "^(a)\\1"}}}`,
			"unknown output-undecided: the output schema of a changed"},
		{"an untouched hard part", `{properties: {a: {pattern: "^(a)\\1"}}}`, `{properties: {a: {pattern: "^(a)\\1"}, b: {}}}`, kept},
		{"unusable", "{type: object}", "{type: thing}", "unknown output-undecided: the new output schema cannot be checked"},
	})
}
