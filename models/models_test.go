package models_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/models"
)

// namesMatching gives the embedded .savant files that match a pattern, without their extension.
func namesMatching(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(models.FS, pattern+".savant")
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".savant")
	}
	return names
}

func everyFile(t *testing.T) []string {
	t.Helper()
	return append(models.Names(), namesMatching(t, "*/*/*")...)
}

func TestNamesListsEveryModelButTheCommonRules(t *testing.T) {
	if files := namesMatching(t, "*/*"); !slices.Equal(files, models.Names()) {
		t.Errorf("Names() = %v, but the files are %v", models.Names(), files)
	}
}

func TestEveryCheckPasses(t *testing.T) {
	for _, name := range everyFile(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := load(t, name)
			if len(model.Checks) == 0 {
				t.Fatal("it has no checks")
			}
			program, err := model.Compile(resolve.Request{Checks: model.Checks})
			if err != nil {
				t.Fatal(err)
			}
			machine := eval.New(program, eval.Options{})
			for i, check := range model.Checks {
				verdict, err := machine.Check(t.Context(), i)
				if err != nil {
					t.Error(err)
				} else if verdict.Outcome != eval.Passed {
					t.Errorf("%s: %s", check.Span.Source(), verdict.Detail)
				}
			}
		})
	}
}

func TestEverythingInTheCalculatorIsLabelled(t *testing.T) {
	for _, name := range models.Names() {
		model := load(t, name)
		if model.Doc.Label == "" || !strings.Contains(model.Doc.Help, "Source:") {
			t.Errorf("%s lacks a title or a source", name)
		}
		for _, input := range model.Inputs {
			if input.Label == "" || input.Label == input.Name || input.Group == "" || input.Default == "" {
				t.Errorf("%s: the input %s lacks a label, a group or a default", name, input.Name)
			}
		}
		for _, result := range model.Results {
			if result.Label == "" || result.Label == result.Name {
				t.Errorf("%s: the result %s lacks a label", name, result.Name)
			}
		}
	}
}

func TestEveryFileIsFormatted(t *testing.T) {
	for _, name := range everyFile(t) {
		text, err := fs.ReadFile(models.FS, name+".savant")
		if err != nil {
			t.Fatal(err)
		}
		tidy, err := syntax.Reader{}.Format(&diag.File{Name: name, Text: string(text)})
		if err != nil {
			t.Fatal(err)
		}
		if tidy != string(text) {
			t.Errorf("run `savant fmt models/%s.savant`", name)
		}
	}
}
