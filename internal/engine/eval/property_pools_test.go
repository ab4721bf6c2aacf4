package eval_test

import (
	"flag"
	"fmt"
	"math/big"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

var poolSeeds = flag.Uint64("pool-seeds", 150, "how many random questions about pools to ask of each family of dice")

// expected returns the mean of a function of the program's number.
func (p poolProgram) expected(f func(rat) rat) num.Num {
	mean := new(big.Rat)
	for i, x := range p.outcomes {
		mean.Add(mean, times(f(x), p.chances[i]))
	}
	return num.FromBig(mean.Num(), mean.Denom())
}

func TestPoolsAgreeWithBruteForce(t *testing.T) {
	for kind, name := range []string{"small", "huge", "endless", "irrational"} {
		t.Run(name, func(t *testing.T) {
			compared, settled := 0, 0
			for seed := range *poolSeeds {
				if p, ok := randomPoolProgram(seed, family(kind)); ok {
					compared++
					settled += truth(checkPoolProgram(t, p, seed, family(kind)))
				}
			}
			if compared < int(*poolSeeds)/2 || settled < compared*9/10 {
				t.Errorf("%d programs were small enough, and %d had narrow answers", compared, settled)
			}
		})
	}
}

// checkPoolProgram reports whether the exact engine has settled the answers, and not only bounded them.
func checkPoolProgram(t *testing.T, p poolProgram, seed uint64, kind family) (isSettled bool) {
	t.Helper()
	outcome := p.outcomes[int(seed)%len(p.outcomes)]
	chance := func(test func(sign int) bool) num.Num {
		return p.expected(func(x rat) rat { return whole(truth(test(x.Cmp(outcome)))) })
	}
	questions := []string{fmt.Sprintf("prob(%s == %s)", p.number, outcome.RatString()), fmt.Sprintf("prob(%s < %s)", p.number, outcome.RatString())}
	truths := []num.Num{chance(func(sign int) bool { return sign == 0 }), chance(func(sign int) bool { return sign < 0 })}
	var cutOff num.Num
	if kind == endlessDice {
		cutOff = num.Frac(4, 1<<(2*mostRolls))
	} else {
		questions, truths = append(questions, "mean("+p.number+")"), append(truths, p.expected(func(x rat) rat { return x }))
	}
	program := mustCompile(t, p.model, resolve.Request{Exprs: questions})
	engines := []struct {
		options eval.Options
		slack   num.Num
	}{{eval.Options{}, cutOff}, {eval.Options{Float: true}, cutOff.Add(num.Frac(1, 1e12))}, {eval.Options{Samples: 200}, num.Frac(1, 8)}}
	isSettled = true
	for e, engine := range engines[:1+truth(seed%3 == 0)+truth(seed%6 == 0)] {
		engine.options.Limits = budget.Limits{Depth: 32}
		m := eval.New(program, engine.options)
		for i, want := range truths[:len(truths)-truth(e > 0 && len(truths) > 2)] {
			result, err := m.Eval(t.Context(), i)
			got, _ := result.Value.Num()
			near := num.Between(want.Sub(engine.slack), want.Add(engine.slack))
			if err != nil || got.Compare(near)&num.Equal == 0 {
				t.Fatalf("seed %d, %+v: got %s (%v), want %s\n%s%s", seed, engine.options, result.Value, err, want, p.model, questions[i])
			}
			isSettled = isSettled && (e > 0 || got.Sub(got).Compare(num.Frac(1, 100)) == num.Less)
		}
	}
	return isSettled
}
