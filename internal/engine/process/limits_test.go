package process_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

func TestEndlessStatesAreRefusedByEveryEngine(t *testing.T) {
	limits := budget.Limits{States: 2000, Memory: 1 << 20, Depth: 300, Digits: 20_000}
	for _, kind := range []struct{ start, until, step string }{
		{"0", "thing < 0", "thing + c"},
		{"[]", "0 in thing", "thing + [c]"},
		{"[0]", "len(thing) == 0", "[thing]"},
		{"1", "thing == 0", "thing / (c + 1)"},
		{`""`, `thing == "z"`, `"{thing}{c}"`},
		{"{a: 0}", "thing.a < 0", "{a: thing.a + c}"},
	} {
		for _, rule := range []struct{ pick, objective string }{{"c = d2", ""}, {"choose c in 1..2", "minimize turns"}} {
			text := fmt.Sprintf("process p { state thing = %s; until %s; turn { %s; thing = %s }\n%s }", kind.start, kind.until, rule.pick, kind.step, rule.objective)
			for name, err := range refusals(t, text, limits, rule.objective != "") {
				if _, isLimit := errors.AsType[*budget.Stop](err); !isLimit || !strings.Contains(err.Error(), "`thing`") && !strings.Contains(err.Error(), "with thing = ") {
					t.Errorf("%s: %s gives %v", text, name, err)
				}
			}
		}
	}
}

// refusals runs the process p in every way, and returns the errors.
func refusals(t *testing.T, text string, limits budget.Limits, hasPlan bool) map[string]error {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"p", "mean(p.turns)"}})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]error{}
	for name, options := range map[string]eval.Options{"exact": {}, "float": {Float: true}, "sampled": {Samples: 5000}} {
		options.Limits = limits
		_, found[name] = eval.New(program, options).Eval(t.Context(), 1)
	}
	m := eval.New(program, eval.Options{Limits: limits})
	if _, found["a play"] = m.Play(t.Context(), 0, 0); hasPlan {
		_, found["the plan"] = m.Plan(t.Context(), 0)
	}
	return found
}
