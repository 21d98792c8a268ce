package grade

import (
	"strings"
	"testing"

	"toolpact/internal/data/value"
)

var someSpecs = strings.Fields(`1 2 "ab" null {} {"a":1} {"a":1,"b":2} {"a":{"$gt":0}} {"a":{"$absent":true}} [] [1] [1,2] [{"$gt":0},2]
	{"$eq":{"a":1}} {"$in":[1,2]} {"$in":[1,2,"ab"]} {"$not":1} {"$not":{"$in":[1,2]}} {"$any":true} {"$absent":true} {"$absent":false}
	{"$type":"number"} {"$type":"integer"} {"$type":"string"} {"$type":"object"} {"$contains":"a"} {"$contains":"ab"} {"$pattern":"^a"}
	{"$gt":1} {"$gte":1} {"$gte":2} {"$lt":2} {"$lte":2} {"$gt":0,"$lt":2} {"$some":1} {"$some":{"$gt":0}} {"$every":1} {"$every":{"$gt":0}}
	{"$unordered":[2,1]} {"$length":2} {"$length":{"$gte":1}}`)

func TestImpliesIsNeverWrong(t *testing.T) {
	values := append(value.MustParse(`[0,1,1.5,2,3,"a","ab","b",null,{},{"a":1},{"a":2},{"a":1,"b":2},{"b":2},[],[1],[1,2],[2,1],[3,2],[0,1]]`).Items(), nil)
	for _, a := range someSpecs {
		for _, b := range someSpecs {
			strict, lax := matcher(t, a), matcher(t, b)
			for _, v := range values {
				if strict.Implies(lax) && strict.Match(v) && !lax.Match(v) {
					t.Errorf("%s is said to imply %s, and %s fits only the first", a, b, v)
				}
			}
		}
	}
}

func TestImpliesSeesWhatIsStricter(t *testing.T) {
	for _, pair := range strings.Fields(`1>{"$gt":0,"$lt":2} {"a":1,"b":2}>{"a":1} {"a":1}>{"a":{"$gt":0}} [1,2]>[{"$gt":0},2] {"$eq":{"a":1}}>{"a":1}
		{"$in":[1,2]}>{"$in":[1,2,3]} {"$in":[1,2]}>{"$lte":2} {"$not":{"$in":[1,2]}}>{"$not":1} {"$gt":1}>{"$gte":1} {"$gte":2}>{"$gt":1}
		{"$lt":2}>{"$lte":2} {"$gt":1,"$lt":9}>{"$gt":1} {"$contains":"ab"}>{"$contains":"a"} {"$pattern":"a"}>{"$type":"string"} {"a":1}>{"$any":true}
		{"$type":"integer"}>{"$type":"number"} {"$some":1}>{"$some":{"$gt":0}} [1,2]>{"$some":1} [1,2]>{"$every":{"$gt":0}} [1,2]>{"$unordered":[2,1]}
		[1,2]>{"$length":2} {"$length":2}>{"$length":{"$gte":1}} {"a":1}>{"$in":[{"a":1},2]} {"$absent":true}>{"$not":1}`) {
		a, b, _ := strings.Cut(pair, ">")
		if !matcher(t, a).Implies(matcher(t, b)) {
			t.Errorf("%s should imply %s", a, b)
		}
	}
}
