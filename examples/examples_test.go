package examples_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// Each example checks its own answer.
func TestExamples(t *testing.T) {
	paths, _ := filepath.Glob("*.savant")
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			model, err := resolve.Source{Files: os.DirFS(".")}.Load(path)
			if err != nil || len(model.Checks) == 0 {
				t.Fatalf("nothing to check: %v", err)
			}
			program, err := model.Compile(resolve.Request{Checks: model.Checks})
			if err != nil {
				t.Fatal(err)
			}
			machine := eval.New(program, eval.Options{})
			for i, check := range model.Checks {
				if verdict, err := machine.Check(t.Context(), i); err != nil || verdict.Outcome != eval.Passed {
					t.Error(diag.Errorf(check.Span, "%v %.200s", err, verdict.Detail))
				}
			}
		})
	}
}
