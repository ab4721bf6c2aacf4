package eval_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

const runaways = `
up(n) = up(n + 1)
ping(n) = pong(n + 1)
pong(n) = ping(n + 1)
squaring(n) = squaring(n * n + 2)
doubling(x) = doubling(x + x)
nesting(x) = nesting([x, x])
rolling(n) = if d2 > 0 then rolling(n + 1) else 0
rerolling(x()) = rerolling(x() + d2)
`

// Each question passes a limit in every engine, or in those that do not sample.
func TestEveryWayPastALimitIsRefused(t *testing.T) {
	limits := budget.Limits{Outcomes: 10_000, States: 10_000, Digits: 1000, Recursion: 300}
	for _, c := range []struct {
		limit     budget.Limit
		canSample bool
		questions []string
	}{
		{budget.Time, false, []string{
			"{ t = 0; for i in 1..10^18 { t += i }; t }",
			"{ t = 0; for i in 1..10^30 { t = max(t, d6) - 1 }; t }",
			"mean(sum([d(i) for i in 1..10^15]))",
			"sum([i for i in 1..10^12 if i < 0])",
		}},
		{budget.Outcomes, false, []string{
			"sum(1..10^12)",
			"[[j for j in 1..200] for i in 1..200]",
			"len([i + j for i in 1..200 for j in 1..200])",
			`doubling("ab")`, "doubling([1])", "nesting(1)",
			`{ t = "ab"; for i in 1..99 { t = "{t}{t}" }; t }`,
			`{ t = "ab"; for i in 1..14 { t += t }; split(t, "") }`,
			"{ t = {a: 1}; for i in 1..99 { t = {a: t, b: t} }; t }",
			"[10^900 + i for i in 1..5000]",
		}},
		{budget.Outcomes, true, []string{"d200 * d200 * d200", "[d50, d50, d50, d50]", "[d6 for i in 1..30]", "d(10^9)", "d20000 mod 15000"}},
		{budget.States, true, []string{"{ a = d200; b = d200; for i in 1..2 { a += b mod 7; b += a mod 5 }; a * b }"}},
		{budget.Digits, false, []string{"9^(9^9)", "1.0001^(10^9)", "product(1..5000)", "sum([1 / i for i in 1..5000])", "squaring(1)", "2^(d2 * 10^6)"}},
		{budget.Recursion, false, []string{"up(1)", "ping(1)", "rolling(1)", "mean(rolling(1))", "rerolling(d2)"}},
	} {
		for _, question := range c.questions {
			program := mustCompile(t, runaways, resolve.Request{Exprs: []string{question}})
			for _, options := range []eval.Options{{Limits: limits}, {Limits: limits, Float: true}, {Limits: limits, Samples: 10}} {
				_, err := eval.New(program, options).Eval(t.Context(), 0)
				if stop, _ := errors.AsType[*budget.Stop](err); options.Samples > 0 && c.canSample {
					if err != nil {
						t.Errorf("%s cannot be sampled: %v", question, err)
					}
				} else if stop == nil || stop.Limit != c.limit {
					t.Errorf("%s with %+v: got %v, want the limit on %s", question, options, err, c.limit)
				}
			}
		}
	}
}

func TestTheStackNeverOverflows(t *testing.T) {
	deep := "deep(n) = " + strings.Repeat("max(d2, ", 300) + "deep(n + 1)" + strings.Repeat(")", 300)
	for question, limit := range map[string]budget.Limit{
		"deep(1)": budget.Stack,
		`{ t = []; for i in 1..10^6 { t = [t] }; "{t}" }`: budget.Nesting,
	} {
		_, err := eval.New(mustCompile(t, deep, resolve.Request{Exprs: []string{question}}), eval.Options{}).Eval(t.Context(), 0)
		if stop, _ := errors.AsType[*budget.Stop](err); stop == nil || stop.Limit != limit {
			t.Errorf("%s: got %v, want the limit on %s", question, err, limit)
		}
	}
}
