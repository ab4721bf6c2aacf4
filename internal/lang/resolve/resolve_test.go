package resolve

// The language itself is tested through the evaluator, in its testdata. These are the laws of a Model.

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func load(t *testing.T, files map[string]string) *Model {
	t.Helper()
	disk := fstest.MapFS{}
	for name, text := range files {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	model, err := Source{Files: disk}.Load("main")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func inputNames(m *Model) (names []string) {
	for _, input := range m.Inputs {
		names = append(names, input.Name)
	}
	return names
}

func TestAModelKnowsEachFileThatItWasReadFrom(t *testing.T) {
	model := load(t, map[string]string{
		"main.savant":       `use "rules/gear.savant"`,
		"rules/gear.savant": "data Gear from \"gear.csv\"\ninput item: Gear",
		"rules/gear.csv":    "name,weight\naxe,3\n",
		"mine.csv":          "name,weight\nbow,1\n",
	})
	mine, err := model.WithData([]Setting{{"Gear", "mine.csv"}})
	if err != nil {
		t.Fatal(err)
	}
	for m, want := range map[*Model]string{
		model: "[main.savant rules/gear.savant rules/gear.csv] axe",
		mine:  "[main.savant rules/gear.savant mine.csv] bow",
	} {
		if got := fmt.Sprint(m.Files, m.Input("item").Domain.At(0)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFreeNamesLeaveTheModelAsItWas(t *testing.T) {
	model := load(t, map[string]string{"main.savant": "input level: 1..9\nrate(count) = count\nbase = 2"})
	names := []string{"bonus", "count", "bonus", "base", "level", "levvel", "Level", "floor", "d6", "true", "a.b"}
	for m, want := range map[*Model][]string{
		model.WithFreeNames(names):  {"level", "bonus", "count"},
		model.WithParameters(names): {"level", "count"},
		model:                       {"level"},
	} {
		if got := inputNames(m); !slices.Equal(got, want) || (m.Input("count") != nil) != slices.Contains(want, "count") {
			t.Errorf("the inputs are %v, want %v", got, want)
		}
	}
	if _, err := model.Compile(Request{Exprs: []string{"bonus"}}); err == nil {
		t.Error("the first model has learnt a free name")
	}
}

// `fit --out` writes a check for each observation, and each replaces an input.
func TestAModelMayHaveVeryManyReplacements(t *testing.T) {
	model := load(t, map[string]string{"main.savant": "input n: 0..9\nx = n + 1\n" + strings.Repeat("check x(n = 1) == 2\n", 20_100)})
	if _, err := model.Compile(Request{Checks: model.Checks}); err != nil {
		t.Error(err)
	}
}

func TestARangeOfInputsReachesBothItsEnds(t *testing.T) {
	for written, want := range map[string]string{
		"0.5%..5%": "0.5%..5% step 0.1%", "0%..50%": "0%..50% step 1%", "0..0.25": "0..0.25 step 0.01", "1/3..2/3": "1/3..2/3 step 1/3",
		"0..1": "0..1", "3..3": "3..3", "0..0.5 step 1": "0..0",
	} {
		if got := load(t, map[string]string{"main.savant": "input x: " + written}).Input("x").Domain.String(); got != want {
			t.Errorf("%s is %s, want %s", written, got, want)
		}
	}
}
