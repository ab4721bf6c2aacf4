package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

var testSource = resolve.Source{Files: os.DirFS("testdata")}

// runChecks runs every check of a model, and returns the first error.
func runChecks(t *testing.T, model *resolve.Model, options eval.Options) error {
	t.Helper()
	program, err := model.Compile(resolve.Request{Checks: model.Checks})
	if err != nil {
		return err
	}
	m := eval.New(program, options)
	for i, check := range model.Checks {
		verdict, err := m.Check(t.Context(), i)
		if err != nil {
			return err
		}
		if verdict.Outcome != eval.Passed {
			t.Error(diag.Errorf(check.Span, "outcome %d: %s", verdict.Outcome, verdict.Detail))
		}
	}
	return nil
}

// The language's tests are models, whose checks hold figures derived by hand.
func TestLanguage(t *testing.T) {
	paths, _ := filepath.Glob("testdata/language/*.savant")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			model, err := testSource.Load("language/" + filepath.Base(path))
			if err == nil {
				err = runChecks(t, model, eval.Options{})
			}
			if err != nil || len(model.Checks) == 0 {
				t.Fatalf("nothing checked: %v", err)
			}
		})
	}
}

// Each case in mistakes.txt is a model, a line of `!` and the text pointed at,
// and lines of `>` and a piece of the message. Blank lines part the cases.
func TestMistakes(t *testing.T) {
	data, err := os.ReadFile("testdata/mistakes.txt")
	if err != nil {
		t.Fatal(err)
	}
	small := eval.Options{Limits: budget.Limits{States: 1000, Outcomes: 100_000, Recursion: 500}}
	for text := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		source, expected, _ := strings.Cut(text, "\n! ")
		pieces := strings.Split(expected, "\n> ")
		model, err := testSource.Parse("mistake.savant", source)
		if err == nil {
			err = runChecks(t, model, small)
		}
		if err == nil {
			t.Errorf("no error from\n%s", source)
			continue
		}
		first := diag.All(err)[0]
		if first.Span.Source() != pieces[0] {
			t.Errorf("want a pointer at `%s`, got\n%v", pieces[0], first)
		}
		for _, piece := range pieces[1:] {
			if !strings.Contains(first.Message+"\n"+first.Help(nil), piece) {
				t.Errorf("want %q in\n%v", piece, first)
			}
		}
	}
}

func TestFloatNoiseDecidesNoTie(t *testing.T) {
	model, err := testSource.Parse("ties.savant", `
check all([floor(100 * prob(d100 <= n)) == n for n in 0..100])
check all([quantile(d100, n / 100) == n for n in 1..100])
check all([mean(-dice(n, 10) / 3) == -5.5 * n / 3 and variance(dice(n, 10)) == 8.25 * n for n in 1..5])
check 0 < prob(30d6 == 30) < 1e-23`)
	if err == nil {
		err = runChecks(t, model, eval.Options{Float: true})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestASampleDoesNotBoundAQuantileBeyondItsPlays(t *testing.T) {
	program := mustCompile(t, "", resolve.Request{Exprs: []string{"quantile(d1000000, 0) > 1", "quantile(d1000000, 0.99999) < 999990"}})
	m := eval.New(program, eval.Options{Samples: 100})
	for i, query := range program.Queries {
		if got := mustEval(t, m, i).Value; got.IsTrue() {
			t.Errorf("%s is false, but a sample says that it is true", query.Name)
		}
	}
}

func TestASampleAllowsForAPrizeBehindAnyCondition(t *testing.T) {
	// Each condition has a chance of one in a million, so each mean is above 1000.
	const model = "process p { state won = false; until turns == 1; turn { won = chance(1e-6) } }\n" +
		"process hunt { state gold = 0; state done = false; until done; turn { gold += if d1000000 == 777 then 1e9 else d2; done = chance(50%) } }"
	program := mustCompile(t, model, resolve.Request{Exprs: []string{
		"mean(d2 + 1e9 * (explode(d10) > 60)) < 1000",
		"mean(d2 + (if p.won then 1e9 else 0)) < 1000",
		"mean(if d1000000 == 777 then 1e9 else d2) < 1000",
		"mean(if d1000000 == 777 then 1e9 else explode(d2)) < 1000",
		"mean(explode(d2) + 1e9 * (d1000000 == 777)) < 1000",
		"mean(sum(draw(2, [1, 2, 3])) + 1e9 * (d1000000 == 777)) < 1000",
		"mean(hunt.gold) < 1000",
		"mean(hunt.turns + 1e9 * chance(1e-6)) < 1000",
	}})
	m := eval.New(program, eval.Options{Samples: 1000})
	for i, query := range program.Queries {
		if mustEval(t, m, i).Value.IsTrue() {
			t.Errorf("%s is false, but a sample says that it is true", query.Name)
		}
	}
}

func TestASampleAllowsForAPrizeInAStateThatNoPlayReaches(t *testing.T) {
	const model = `
process streak(p, length) {
  state run = 0
  state gold = 0
  until turns == 2 * length
  turn {
    run = if chance(p) then run + 1 else 0
    gold += if run == length then 1e15 else d2
  }
}
process caves {
  state place = "road"
  state depth = 0
  state gold = 0
  state done = false
  until done
  turn {
    gold += if depth == 3 then 1e15 else d2
    if place == "road" then place = pick(["road", "inn", "vault"], weights = [1e6, 1e6, 1])
    if d200 == 200 then depth += 1 else done = true
  }
}
process wins {
  state count = 0
  until turns == 12
  turn { count += chance(1/5) }
}
process born {
  state shiny = chance(1e-6)
  state gold = 0
  until turns == 3
  turn { gold += if shiny then 1e15 else d2 }
}`
	// Each prize has a chance of over 1e-10 and under 1e-5, so it adds over 100,000 to the mean, and hardly ever comes up.
	program := mustCompile(t, model, resolve.Request{Exprs: []string{
		"mean(streak(1/5, 9).gold) < 1000",
		"mean(streak(37%, 16).gold) < 1000",
		"mean(streak(1e-4, 2).gold) < 1000",
		"mean(caves.gold) < 1000",
		"mean(-caves.gold) > -1000",
		`mean(caves.turns + d2 + (if caves.place == "vault" then 1e15 else 0)) < 1000`,
		"mean(wins.count + (if wins.count == 12 then 1e15 else 0)) < 1000",
		"mean(born.gold) < 1000",
		"variance(caves.gold) < 1000",
	}})
	for seed := range uint64(10) {
		m := eval.New(program, eval.Options{Samples: 1000, Seed: seed})
		for i, query := range program.Queries {
			if mustEval(t, m, i).Value.IsTrue() {
				t.Errorf("%s is false, but the sample of seed %d says that it is true", query.Name, seed)
			}
		}
	}
}

func TestASampleSaysWhenItsOutcomesHaveNoKnownRange(t *testing.T) {
	const model = "process p { state hp = 20; until hp <= 0; turn { hp -= d6 } }"
	for question, isOpen := range map[string]bool{
		"mean(explode(d6))": true, "explode(d6)": true, "1 + mean(p.turns)": true, "prob(p.turns > 5)": false,
		"mean(min(explode(d6), 9))": false, "mean(explode(d6, 6, 2))": false, "mean(sum(draw(2, 1..9)))": false,
	} {
		result := mustEval(t, eval.New(mustCompile(t, model, resolve.Request{Exprs: []string{question}}), eval.Options{Samples: 4000}), 0)
		if result.IsOpenEnded != isOpen {
			t.Errorf("%s: open-ended is %v", question, result.IsOpenEnded)
		}
		if x, _ := result.Value.Num(); result.Dist == nil {
			if lo, hi := x.FloatEnds(); hi-lo > 0.5 {
				t.Errorf("%s: the interval, %v to %v, is needlessly wide", question, lo, hi)
			}
		}
	}
}

func TestAPlayOfAnExplodingDieDoesNotVisitEveryFace(t *testing.T) {
	program := mustCompile(t, "", resolve.Request{Exprs: []string{"mean(explode(d10000))"}})
	mustEval(t, eval.New(program, eval.Options{Samples: 1000, Limits: budget.Limits{Work: 2_000_000}}), 0)
}

func TestRowsWrittenOutCannotLeaveAnInputBehind(t *testing.T) {
	model, err := testSource.Load("language/tables.savant")
	if err != nil {
		t.Fatal(err)
	}
	set := []resolve.Setting{{Name: "Weapons", Value: `[{name: "sword", damage: 2}]`}}
	if _, err := model.Compile(resolve.Request{Exprs: []string{"len(Weapons)"}, Set: set}); err != nil {
		t.Error(err)
	}
	if _, err := model.Compile(resolve.Request{Exprs: []string{"damage"}, Set: set}); err == nil || !strings.Contains(err.Error(), "old rows") {
		t.Errorf("want an error about the old rows, got %v", err)
	}
}
