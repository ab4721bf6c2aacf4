package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// Whatever a model says, each engine gives an answer or a message, and never a fault of its own.
func FuzzEvaluate(f *testing.F) {
	paths, _ := filepath.Glob("testdata/language/*.savant")
	for _, path := range append(paths, "testdata/mistakes.txt") {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(string(text), "\n\n") {
			model, _, _ := strings.Cut(paragraph, "\n! ")
			f.Add(model)
		}
	}
	limits := budget.Limits{Time: 20 * time.Millisecond, Outcomes: 2000, States: 2000, Digits: 2000, Memory: 1 << 22, Recursion: 50, Depth: 64}
	f.Fuzz(func(t *testing.T, text string) {
		model, err := resolve.Source{}.Parse("fuzz.savant", text)
		if err != nil {
			return
		}
		request := resolve.Request{Checks: model.Checks}
		for _, name := range model.Names() {
			if len(model.Definition(name).Params) == 0 {
				request.Exprs = append(request.Exprs, name+"()")
			}
		}
		program, err := model.Compile(request)
		if err != nil {
			return
		}
		check := func(_ any, err error) {
			if err != nil && strings.Contains(err.Error(), "internal error") && !strings.Contains(text, "internal") {
				t.Fatal(err)
			}
		}
		for _, options := range []eval.Options{{Limits: limits}, {Limits: limits, Float: true}, {Limits: limits, Samples: 8}} {
			m := eval.New(program, options)
			for query := range program.Queries {
				check(m.Eval(t.Context(), query))
			}
		}
		m := eval.New(program, eval.Options{Limits: limits})
		for query := range program.Queries {
			check(m.Explain(t.Context(), query))
			check(m.Play(t.Context(), query, 0))
			check(m.Check(t.Context(), query))
		}
	})
}
