package api

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/report"
)

func firstStretch(out solveReply) string {
	if len(out.Solutions) == 0 {
		return "none"
	}
	found := out.Solutions[0].Inputs[0]
	return found.From + ".." + found.To
}

func TestAGoalIsReadAsItsResultIsShown(t *testing.T) {
	const text = `input n: 1..100 = 1
## Failure (%)
show points = n
show share as percent(2) = n / 130
show plain = n / 100
show thirds = n / 3
show hit = d130 <= n
show owed as decimal(1) = -n / 4`
	for _, c := range []struct{ result, is, target, want string }{
		{"points", "most", "10%", "1..10"},
		{"points", "most", "10", "1..10"},
		{"points", "exactly", "10%", "10..10"},
		{"share", "least", "50", "65..100"},
		{"share", "least", "50%", "65..100"},
		{"share", "least", "1/2", "65..100"},
		{"share", "least", "1 in 2", "65..100"},
		{"share", "exactly", "12.31", "16..16"}, // 16/130 is 12.3077%
		{"share", "exactly", "12.3", "none"},
		{"hit", "exactly", "12.31%", "16..16"},
		{"plain", "most", "10%", "1..10"},
		{"thirds", "exactly", "3.333333333", "10..10"},
		{"thirds", "exactly", "3", "9..9"},
		{"owed", "exactly", "-0.3", "1..1"},
	} {
		out := answer[solveReply](t, text, "solve", object{"goal": goal{c.result, c.is, c.target}, "for": []string{"n"}})
		if got := firstStretch(out); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestASearchGoesBeyondTheValuesNearby(t *testing.T) {
	const text = `input gold: 0..1000000 = 30
input debt: integer = 1
input rate: number = 1
show bought = floor(gold / 275)
show owed = 3 * debt
show grown = rate^2`
	for _, c := range []struct{ result, is, target, unknown, want string }{
		{"bought", "least", "10", "gold", "2750..2750"},
		{"bought", "exactly", "10", "gold", "2750..2750"},
		{"bought", "least", "4000", "gold", "none"},
		{"owed", "most", "-1000", "debt", "-334..-334"},
		{"grown", "least", "1522756", "rate", "1234..1234"},
	} {
		out := answer[solveReply](t, text, "solve", object{
			"goal": goal{c.result, c.is, c.target}, "for": []string{c.unknown}, "costly": true, "set": object{"gold": "30"},
		})
		if got := firstStretch(out); got != c.want || out.Reached[c.unknown] == "" {
			t.Errorf("%+v: got %s, having reached %v", c, got, out.Reached)
		}
	}
}

func TestAFailingResultNamesItsLine(t *testing.T) {
	out := answer[resultsReply](t, "input n: 1..9 = 6\nshow x = chance(n)", "results", object{"results": []string{"x"}})
	at := out.Results["x"].Failure.Problems[0].Place
	expect(t, []any{at.InModel, at.Line}, []any{true, 2})
}

func TestAnEstimateStaysMarked(t *testing.T) {
	const text = "input n: 1..2 = 1\nsure = 2 * n\nluck = mean(d6 * d6 + n)\nonce = luck\ntwice = luck + 1\nshow x = sure + once + twice"
	for _, format := range answer[description](t, text, "describe", nil).Formats {
		for op, args := range map[string]object{"table": {"results": []string{"x"}, "columns": []string{"n"}}, "breakpoints": {"result": "x", "axis": "n"}} {
			args["method"], args["format"] = "sample", format.Name
			file := string(answer[tableReply](t, text, op, args).File)
			if !format.Binary && !strings.Contains(file, "estimated") && !strings.Contains(file, "sampled") {
				t.Errorf("%s as %s is not marked:\n%s", op, format.Name, file)
			}
		}
	}
	working := answer[report.Step](t, text, "explain", object{"result": "x", "method": "sample"})
	marks := []string{working.Accuracy, working.Value[:len("≈")]}
	for _, step := range working.Steps {
		marks = append(marks, step.Name+" "+step.Accuracy)
	}
	expect(t, marks, []string{"sampled", "≈", "sure ", "once sampled", "twice sampled"})
}

func TestNoiseIsNoDifference(t *testing.T) {
	const text = "show roll = d6\nshow odds = prob(d6 > 3)\nshow hit = d6 > 3"
	figures := answer[resultsReply](t, text, "results", object{"results": []string{"roll", "odds", "hit"}, "method": "sample"}).Results
	// 1.96 standard errors of 100,000 plays
	for name, want := range map[string]float64{"roll": 0.01059, "odds": 0.0031, "hit": 0.0031} {
		if got := figures[name].Margin; got < 0.95*want || got > 1.05*want {
			t.Errorf("the margin of %s is %v, want about %v", name, got, want)
		}
	}
	out := answer[differencesReply](t, text, "differences", object{"changes": []change{
		{"roll", "3.5", "3.51", true, 0.02}, {"odds", "0.5", "0.6", true, 0.006}, {"hit", "0.5", "0.5", false, 0},
	}})
	expect(t, out.Unclear, []string{"roll"})
}

func TestAFitCountsTheRowsThatItLeftOut(t *testing.T) {
	const readings = "x,y\n1,3\n2,6\n3,9\n4,12\n5,15\n6,18\n7,21l\n8,\n"
	type leftOut struct {
		Count int `json:"left_out"`
	}
	expect(t, answer[leftOut](t, "", "fit", object{"readings": readings}).Count, 2)
	text := "input x: 1..9 = 1\ninput k: 1..9 = 1\nshow y = k * x"
	expect(t, answer[leftOut](t, text, "constants", object{"readings": readings}).Count, 2)
}

func TestAMistakeInAReadersTableNamesItsCell(t *testing.T) {
	out := answer[resultsReply](t, "", "results", object{
		"model": object{"name": "cryptids/skilling"}, "results": []string{"plan_cost"},
		"data": object{"Fodder": "name,rarity,level,price,stock\nImp,3,1,4,2\nOgre,3,1,abc,2\n"},
	})
	found := out.Results["plan_cost"].Failure.Problems[0]
	expect(t, strings.Contains(found.Message, "column `price` of the row \"Ogre\""), true)
	expect(t, strings.HasSuffix(found.Notes[0], "(your Fodder, line 3)"), true)
}

func TestACloseCallReachesThePage(t *testing.T) {
	const text = "input y: 0..3 = 1\nshow level = sqrt(4 * y + 2)^2 - 4 * y" // always 2, which no bounds can show
	solved := answer[solveReply](t, text, "solve", object{"condition": "y >= 0", "objective": "level", "for": []string{"y"}})
	expect(t, strings.Contains(strings.Join(solved.Notes, " "), "too close to call"), true)
	expect(t, answer[buildReply](t, text, "build", object{"result": "level", "for": []string{"y"}}).Proved, false)
}
