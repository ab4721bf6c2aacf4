package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/models"
)

type object = map[string]any

const rules = `
## Level
input level: 1..125 = 20
input power: 0..250 = 2 * level
input unused: bool = false
input gold: 0..1000000 = 30
input bonus: number = 1.5
input title: text = "none"
input third: 0..2 step 1/3 = 1
show damage = power + d6
show wealth = gold + bonus + third
show named = "{title}!"
show ratio = 1 / (level - 1)
process climb {
  state rung = 0
  until rung >= 2
  turn {
    choose pace in [1, 2]
    if chance(1 / pace^2) then rung += pace
  }
  minimize turns
}
show climbing = mean(climb.turns)
`

func wholeEngine() *Engine { return NewEngine(DefaultLimits, Full()) }

// ask sends a request about a model's text, and returns the reply's result or its failure.
func ask[T any](t *testing.T, text, op string, args object) (T, *failure) {
	t.Helper()
	body := object{"op": op, "model": object{"name": "untitled", "text": text}}
	maps.Copy(body, args)
	var out struct {
		Result  T
		Failure *failure
	}
	if err := json.Unmarshal(wholeEngine().Handle(t.Context(), report.Encode(body)), &out); err != nil {
		t.Fatal(err)
	}
	return out.Result, out.Failure
}

func answer[T any](t *testing.T, text, op string, args object) T {
	t.Helper()
	result, failed := ask[T](t, text, op, args)
	if failed != nil {
		t.Fatalf("%s: %+v", op, failed.Problems)
	}
	return result
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestDescriptionHasWhatTheResultsNeed(t *testing.T) {
	d := answer[description](t, rules, "describe", object{"questions": []string{"damage > 45", "damge"}})
	var inputs, results []string
	for _, in := range d.Inputs {
		inputs = append(inputs, fmt.Sprint(in.Label, ":", in.Control, in.Follows))
	}
	for _, r := range d.Results {
		results = append(results, r.Measure+"|"+strings.Join(r.Processes, " "))
	}
	expect(t, inputs, []string{"Level:range[]", "power:range[level]", "gold:number[]", "bonus:number[]", "title:text[]", "third:range[]"})
	expect(t, results, []string{"mean(damage)|", "wealth|", "|", "ratio|", "climbing|climb", "prob(damage > 45)|"})
	expect(t, d.Plans[0].Name, "climb")
	expect(t, strings.HasSuffix(d.Refused["damge"], "did you mean `damage`?"), true)
}

func TestOneResultFailsAlone(t *testing.T) {
	out := answer[resultsReply](t, rules, "results", object{
		"results": []string{"ratio", "damage", "named", "wealth", "damage > 7"}, "inputs": []string{"power"},
		"set": object{"level": "1", "title": `level {"x"}`, "third": "2/3"},
	})
	expect(t, out.Results["ratio"].Failure != nil, true)
	expect(t, []string{out.Results["damage"].Text, out.Results["damage"].Detail}, []string{"5.5", "3 to 8"})
	expect(t, out.Results["named"].Text, `level {"x"}!`)
	expect(t, out.Results["wealth"].Number, "193/6")
	expect(t, out.Results["damage > 7"].Text, "≈16.67%")
	expect(t, out.Inputs["power"], "2")
}

func TestAQuickRequestDefersWhatIsSlow(t *testing.T) {
	const text = "slow = { n = 0; for i in 1..100000 { for j in 1..100000 { n = (n * 7 + i * j) mod 1009 } }; n }"
	out := answer[resultsReply](t, text, "results", object{"results": []string{"slow", "1 + 1"}, "quick": true})
	expect(t, out.Results["slow"].Deferred, true)
	expect(t, out.Results["1 + 1"].Text == "2" || out.Results["1 + 1"].Deferred, true)
}

func TestInputsTakeOnlyPlainValues(t *testing.T) {
	for _, value := range []string{"126", "1.5", "power", "d6", ""} {
		_, failed := ask[any](t, rules, "results", object{"set": object{"level": value}})
		if failed == nil || failed.Input != "level" {
			t.Errorf("level=%s: %+v", value, failed)
		}
	}
}

func TestPercentagesStayPercentages(t *testing.T) {
	const text = "input p: 0..1 step 0.005 = 25%\ninput q: [50%, 100%] = 50%\nshow both = p * q"
	inputs := answer[description](t, text, "describe", nil).Inputs
	expect(t, []string{inputs[0].Min, inputs[0].Max, inputs[0].Step}, []string{"0%", "100%", "0.5%"})
	expect(t, inputs[1].Choices, []string{"50%", "100%"})
	out := answer[resultsReply](t, text, "results", object{"inputs": []string{"p", "q"}, "set": object{"p": "0.3", "q": "100%"}})
	expect(t, out.Inputs, map[string]string{"p": "30%", "q": "100%"})
	solved := answer[solveReply](t, text, "solve", object{"condition": "both >= 0.4", "for": []string{"p"}})
	expect(t, []string{solved.Solutions[0].Inputs[0].From, solved.Values["p"]}, []string{"80%", "0%..100% step 0.5%"})
}

func TestPlansAreListedAsTheModelCallsThem(t *testing.T) {
	const process = "process %s(goal) {\nstate n = 0\nuntil n >= goal\nturn { choose step in [1, 2]; n += step }\nminimize turns\n}\n"
	text := fmt.Sprintf(process+process, "called", "hidden") +
		"input far: 1..9 = 4\nshow a = mean(called(far).turns) + mean(called(2).turns)\nshow b = mean(called(2).n)\nf(x) = mean(hidden(x).turns)"
	var plans []string
	for _, plan := range answer[description](t, text, "describe", nil).Plans {
		plans = append(plans, fmt.Sprint(plan.Name, plan.Parameters, plan.Inputs))
	}
	expect(t, plans, []string{"called(far)[goal] [far]", "called(2)[goal] []", "hidden[goal] [far]"})
	expect(t, answer[struct{ Achieves []figure }](t, text, "plan", object{"process": "hidden(7)"}).Achieves[0].Text, "4")
}

func TestAModelReadsNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for name, text := range map[string]string{"mine.savant": "show x = 1", "mine.csv": "a,b\n1,2\n"} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, prefix := range []string{"", filepath.ToSlash(folder) + "/", "../" + filepath.Base(folder) + "/"} {
		for _, args := range []object{
			{"model": object{"name": prefix + "mine.savant"}},
			{"model": object{"name": "a", "text": fmt.Sprintf("use %q", prefix+"mine.savant")}},
			{"model": object{"name": prefix + "a", "text": `data D from "mine.csv"`}},
			{"model": object{"name": "cryptids/skilling"}, "set": object{"Fodder": prefix + "mine.csv"}},
		} {
			if _, failed := ask[any](t, "", "describe", args); failed == nil {
				t.Errorf("%v was read", args)
			}
		}
	}
}

func TestAxesGetRoundValues(t *testing.T) {
	out := answer[tableReply](t, rules, "table", object{
		"results": []string{"wealth"}, "rows": []string{"level", "gold"}, "columns": []string{"bonus"}, "pages": []string{"third"},
		"points": 5, "set": object{"gold": "70"},
	})
	expect(t, out.Values, map[string]string{
		"level": "1, 50..100 step 50, 125", "gold": "0..200 step 50", "bonus": "0..5", "third": "0..2 step 2/3",
	})
}

func TestSolveTriesEveryValue(t *testing.T) {
	out := answer[solveReply](t, rules, "solve", object{"condition": "wealth >= 12345 and wealth < 12350", "for": []string{"gold"}, "set": object{"gold": "5"}})
	expect(t, out.Solutions, []solution{{Inputs: []stretch{{Name: "gold", From: "12343", To: "12347"}}}})
}

func TestDifferencesAreExact(t *testing.T) {
	out := answer[differencesReply](t, "show p as percent(1) = 1", "differences", object{"changes": []change{
		{Result: "p", From: "1/2", To: "1/3"}, {Result: "big", From: "1e30", To: "1000000000000000000000000000001"}, {Result: "same", From: "2", To: "2"},
	}})
	expect(t, out.Differences, map[string]string{"p": "−16.7%", "big": "+1", "same": ""})
}

func TestMistakesHavePlacesThatJavaScriptCounts(t *testing.T) {
	_, failed := ask[any](t, "# 🎲é\nshow x = oops", "describe", nil)
	expect(t, *failed.Problems[0].Place, place{File: "untitled.savant", InModel: true, Line: 2, Start: 15, End: 19})
}

func TestThePageOffersOnlyTheRemediesThatItHasControlsFor(t *testing.T) {
	err := mistake("no").WithHint("write `a --b`").
		WithRemedy(diag.Try(diag.Float), diag.Ask("list", "see them"), diag.Set("pages", "split it"), diag.Set("decimal", "name the mark"), diag.Raise(budget.Cells))
	failed := failureOf(err, "")
	expect(t, failed.Problems[0].Hint, "write `a --b`, or name the mark")
	expect(t, failed.Limit, budget.Cells)
}

func TestEveryOperationKeepsToTheLimitsAndNamesThem(t *testing.T) {
	const endless = "process p { state n = 0; until n < 0; turn { n += d2 - d3 * (n mod 7) + 30 } }\nx = prob(p.n < -3)"
	limits := DefaultLimits
	limits.Answer.States, limits.Cells, limits.Cases = 1000, 2, 2
	engine := NewEngine(limits, Calculating(), Checking(), Fitting())
	refused := func(text, op string) budget.Limit {
		var out reply
		_ = json.Unmarshal(engine.Handle(t.Context(), report.Encode(object{
			"op": op, "model": object{"name": "m", "text": "input a: 1..9 = 1\n" + text}, "result": "x + a", "results": []string{"x + a"},
			"rows": []string{"a=1,2"}, "axes": []string{"a=1,2"}, "axis": "a=1,2", "for": []string{"a=1,2"}, "condition": "x > a", "readings": "x\n1\n2\n3\n", "unknowns": []string{"a"},
		})), &out)
		if out.Failure == nil {
			return "nothing"
		}
		return out.Failure.Limit
	}
	for text, want := range map[string]budget.Limit{
		"x = mean(1000000000d1000000000 mod 7)": budget.Outcomes,
		"x = 9^(9^(9^9))":                       budget.Digits,
		"x = " + strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000): "nesting",
		"f(n) = f(n + 1) + 1\nx = f(0)":                                      budget.Recursion,
		endless:                                                              budget.States,
	} {
		for _, op := range []string{"explain", "distribution", "curve", "table", "solve", "breakpoints", "constants"} {
			if got := refused(text, op); got != want {
				t.Errorf("%s of %.40s passed the limit on %q, want %q", op, text, got, want)
			}
		}
	}
	limits.Cells, limits.Cases = 1, 1
	engine = NewEngine(limits, Calculating())
	expect(t, []budget.Limit{refused("x = 1", "table"), refused("x = 1", "breakpoints")}, []budget.Limit{"cells", "cases"})
}

func TestThePagesExamplesPassTheirChecks(t *testing.T) {
	paths, _ := filepath.Glob("../page/examples/*.savant")
	expect(t, len(paths) > 0, true)
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		if out := answer[testReply](t, string(text), "test", nil); out.Passed == 0 || len(out.Problems) > 0 {
			t.Errorf("%s: %+v", path, out)
		}
	}
}

func TestEveryBuiltInModelCanBeEdited(t *testing.T) {
	for _, name := range models.Names() {
		d := answer[description](t, "", "describe", object{"model": object{"name": name}})
		edited := answer[description](t, "", "describe", object{"model": object{"name": name, "text": d.Text + "\nshow added = 1"}})
		expect(t, len(edited.Results), len(d.Results)+1)
	}
}

func FuzzHandle(f *testing.F) {
	for op := range wholeEngine().operations {
		f.Add(fmt.Appendf(nil, `{"op":%q,"model":{"name":"m","text":"input a: 1..3 = 1"},"result":"a","results":["a"],"rows":["a"],"axes":["a"]}`, op))
		f.Add(fmt.Appendf(nil, `{"op":%q}`, op))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if reply := wholeEngine().Handle(t.Context(), body); !json.Valid(reply) || strings.Contains(string(reply), "fault in Savant") {
			t.Errorf("%s", reply)
		}
	})
}

func TestAProblemCarriesItsFixes(t *testing.T) {
	_, failed := ask[any](t, "# 🎲\nlevel = 1\nshow x = lavel", "describe", nil)
	expect(t, failed.Problems[0].Fixes[0].Edits, []edit{{24, 29, "level"}})
}

func TestAChartOfEstimatesSaysSo(t *testing.T) {
	const text = "input n: 1..3 = 1\nshow x = mean(d6 * d6 + n)"
	curve := answer[curveReply](t, text, "curve", object{"result": "x", "axes": []string{"n"}, "method": "sample"})
	expect(t, curve.Picture.Title, "x by n (estimated)")
	bars := answer[distributionReply](t, text, "distribution", object{"result": "d6", "method": "sample"})
	expect(t, bars.Pictures[report.Exactly].Title, "d6 (estimated)")
}

func TestACurveGetsMorePointsOnlyIfTheyTakeLittleWork(t *testing.T) {
	const text = "input n: 0..100 = 1\nchurn(k) = { x = n; for i in 1..k { x = (x * x + i) mod 1009 }; x }"
	args := object{"result": "churn(3)", "axes": []string{"n"}, "points": 2, "refine": 100}
	expect(t, answer[curveReply](t, text, "curve", args).Values["n"], "0..100")
	args["result"] = "churn(500000)"
	if values := answer[curveReply](t, text, "curve", args).Values["n"]; values == "0..100" {
		t.Errorf("a costly curve has the values %s", values)
	}
}
