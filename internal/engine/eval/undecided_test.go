package eval_test

import (
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

func ask(t *testing.T, question string, options eval.Options) eval.Result {
	t.Helper()
	return mustEval(t, eval.New(mustCompile(t, "two = sqrt(2)^2\nroll = d1000000", resolve.Request{Exprs: []string{question}}), options), 0)
}

// No precision tells sqrt(2)^2 from 2, so every engine must leave both answers open.
func TestWhatHangsOnATieIsUndecidedInEveryEngine(t *testing.T) {
	for _, condition := range []string{
		"pairs_won([2], [two]) == 1",
		"largest_set([two, 2]) == 2",
		"len(distinct([two, two + 1e-9999])) == 1",
		"len(subpools([two, two])) == 3",
		"len(cancel([2], [two])) == 0",
		"pool([two, 2]) == [2, 2]",
		"two in [1, 2]",
		"[two, 2] < [2, 1]",
		"sort([{a: two, b: 2}, {a: 2, b: 1}])[1].b == 1",
		"reroll_forever(d2, [1, two]) == 2",
		"explode(d1 + 1, two, 1) == 4",
		"chance(if two == 2 then 1 else 0)",
		"binomial(1, if two == 2 then 1 else 0) == 1",
	} {
		for _, options := range []eval.Options{{}, {Float: true}, {Samples: 200}} {
			got, _ := ask(t, "prob(d1 == 1 and "+condition+")", options).Value.Num()
			if got.Compare(num.Frac(1, 100))&num.Less == 0 || got.Compare(num.Frac(1, 3))&num.Greater == 0 {
				t.Errorf("%s with %+v has the chance %s", condition, options, got)
			}
		}
	}
}

func TestAnEstimateAllowsForOutcomesThatHaveNotComeUp(t *testing.T) {
	for question, truth := range map[string]num.Num{
		"mean(if chance(1e-6) then 1e9 else 1)":                      num.Int(1001),
		"mean(if chance(1e-6) then -1e9 else d2)":                    num.Frac(-1997, 2),
		"mean((if roll == 1 then 1e9 else d2) given roll <= 500000)": num.Int(2001),
		"mean(if explode(d10) > 80 then 1e9 else 0)":                 num.Int(10),
		"mean(floor(explode(d10) / 80))":                             num.Frac(1, 1e8),
		"variance(if chance(1e-6) then 1e9 else 1)":                  num.Int(1e12),
		"mean(10^30 + d2) - 10^30":                                   num.Frac(3, 2),
	} {
		got, _ := ask(t, question, eval.Options{Samples: 2000}).Value.Num()
		if got.IsExact() || got.Compare(truth)&num.Equal == 0 {
			t.Errorf("%s is about %s, but its estimate is %s", question, truth, got)
		}
	}
}
