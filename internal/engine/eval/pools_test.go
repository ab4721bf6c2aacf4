package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/prob/dist"
)

// poolWriter writes random questions about the pools a and b, and the deal `hands`.
type poolWriter struct{ *rand.Rand }

// fill picks a template, and fills each of its holes: N a count, T a threshold, and so on.
func (w poolWriter) fill(depth int, templates ...string) string {
	var out strings.Builder
	variable := fmt.Sprint("v", w.Uint32())
	for _, r := range templates[w.IntN(len(templates))] {
		switch r {
		case 'N':
			fmt.Fprint(&out, w.IntN(4))
		case 'T':
			out.WriteString(w.fill(0, "0", "1", "2", "3", "4", "5", "7", "9", "2.5"))
		case 'C':
			out.WriteString(w.fill(0, "<", "<=", "==", "!=", ">=", ">"))
		case 'D':
			out.WriteString(w.fill(0, "d2", "d3", "d4", "(2 * d3)", "(d3 - 2)", "pick([1, 1, 3])", "(d2 / 2)", "(1000 * d2)"))
		case 'K':
			out.WriteString(w.fill(0, "[1, 1, 2, 2, 3, 5]", "pool(3, 0) + pool(2, 2) + [3, 4]", "1..6"))
		case 'V':
			out.WriteString(variable)
		case 'P':
			out.WriteString(w.pool(depth - 1))
		case 'X':
			out.WriteString(w.number(depth - 1))
		case 'B':
			out.WriteString(w.condition(depth - 1))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (w poolWriter) source() string {
	return w.fill(0, "pool(N, D)", "pool(3, D)", "pool(2, D) + pool(N, D)", "draw(N, K)", "pool(d2, D)", "pool(1, D) + draw(2, K)")
}

func (w poolWriter) pool(depth int) string {
	if depth <= 0 || w.IntN(3) == 0 {
		return w.fill(0, "a", "a", "a", "a", "b", "b", "hands[1]", "hands[2]")
	}
	return w.fill(depth, "highest(N, P)", "highest(2, P)", "lowest(N, P)", "middle(2, P)", "drop_lowest(1, P)", "(P + P)", "(P + [2, 3])",
		"[x for x in P if x C T]", "cancel(P, P)", "distinct(P)", "sort(P)", "reverse(sort(P))", "[x + 1 for x in P]",
		"(if side == 1 then P else P)", "highest(side, P)", "{ V = P; if side == 2 then V += b; V }")
}

func (w poolWriter) number(depth int) string {
	if depth > 1 && w.IntN(3) == 0 {
		return w.fill(depth, "(X + X)", "(X - 2)", "(X - X)", "sum([X, X])", "min(X, X)", "max(X, 2)", "(if B then X else X)", "(X + side)", "twice(X)", "max(0, 3 - X)", "min(X, 2)", "(4 - X)")
	}
	return w.fill(depth+1, "sum(P)", "sum(P)", "len(P)", "max(P + [0])", "min(P + [3])", "successes(T, P)", "largest_set(P)", "longest_run(P)",
		"sets(2, P)", "pairs_won(P, P)", "product(P)", "count([n == 0 for f, n in faces(P)])", "sum([f for f, n in faces(P) if n == 0])", "spread(P)", "successes(side, P)",
		"{ V = P; if len(V) >= 2 then V[2] else -1 }", "{ V = P; if len(V) > 0 then max(V) else -1 }",
		"{ t = side; for f, n, m in faces(P, P) { t += f * n - m }; t }",
		"{ t = 0; u = 0; for f, n, m in faces(P, P) { u += min(n, m); if n > m then t = f }; t + u }",
		"{ t = 0; for x in P { t = 2 * t + x }; t }", "{ t = 0; for f, n in faces(P) { t += f * n }; t }",
		"{ t = 0; for f, n in faces(P) { if n > 0 then t += 1 else t = 0 }; t }", "max([count_of(f, P) for f in 1..3])",
		"min([sum(h) for h in hands])", "count([max(h) C T for h in hands])", "sum([successes(2, h) for h in hands])",
		"largest_set([x mod 2 for x in P])", "longest_run([x + 1 for x in a])", "{ V = sort(P + [0, 0, 9]); V[2] + V[3] }", "(pool(1, 9) + P)[1]",
		"{ V = pool(1, 2) + P; top = max(V); if side == 1 then top = 2; count_of(top, V) + count_of(max(V), V) + top }",
		"{ V = pool(1, 2) + P; top = V[1]; sum([x for x in V if x C top - 1]) + count_of(top, b) * N }",
		"{ V = pool([1, 2]) + P; w = pool([0, 3]) + P; count([V[i] C w[i] for i in 1..2]) + (sort(V)[1] C w[2]) }",
		"{ t = 0; for c in sort(cards) { t = 2 * t + c.a }; t + sort(cards)[1].z }", "sum([c.a for c in highest(N, cards)]) + cards[1].z",
		"sum([c.a for c in lowest(1, [{z: -x, a: x} for x in P])])",
		"{ V = [d(s) for s in [2, 3] for _ in 1..2]; sum(highest(2, V)) }",
		"{ V = [D, D, d3]; sum(highest(2, V)) + min(V) }")
}

func (w poolWriter) condition(depth int) string {
	if depth > 1 && w.IntN(2) == 0 {
		return w.fill(depth, "(B and B)", "(B or B)", "(not B)")
	}
	return w.fill(depth+1, "X C T", "X C T", "X C T", "T C X", "X C X", "T in P", "all([x C T for x in P])", "any([n C T for f, n in faces(P)])")
}

const poolModel = `
listed(p) = [p][1]
twice(x) = x + x
spread(p) = if len(p) == 0 then 0 else max(p) - min(p)
side = d2
a = %[1]s(%[2]s)
b = %[1]s(%[3]s)
hands = %[1]s(deal(2, 2, %[4]s))
cards = %[1]s(draw(2, [{z: 1, a: 3}, {z: 2, a: 0}, {z: 2, a: 1}]))
`

func compileQuestion(t *testing.T, model, question string) *ir.Program {
	t.Helper()
	parsed, err := resolve.Source{}.Parse("pools", model)
	if err != nil {
		t.Fatalf("%s\n%v", model, err)
	}
	program, err := parsed.Compile(resolve.Request{Exprs: []string{question}})
	if err != nil {
		t.Fatalf("%s\n%s\n%v", model, question, err)
	}
	return program
}

func hasWalk(program *ir.Program) (found bool) {
	ir.Walk(program.Queries[0].Body, func(e *ir.Expr) bool {
		found = found || e.IsFused()
		return true
	})
	return found
}

func outcomeTexts(d *dist.Dist) (texts []string) {
	for i := range d.Len() {
		texts = append(texts, d.Value(i).String())
	}
	return texts
}

// A pool that passes through a list cannot be fused, so the same model serves as its own plain twin.
func TestFusedPoolsAgreeWithListingEveryRoll(t *testing.T) {
	const questions = 300
	fused := 0
	for seed := range uint64(questions) {
		w := poolWriter{rand.New(rand.NewPCG(seed, 5))}
		a, b, deck, question := w.source(), w.source(), w.fill(0, "K"), w.number(w.IntN(3))
		if seed%2 == 0 {
			question = w.condition(w.IntN(3))
		}
		model := fmt.Sprintf(poolModel, "", a, b, deck)
		program := compileQuestion(t, model, question)
		if !hasWalk(program) {
			continue
		}
		fused++
		plain := compileQuestion(t, fmt.Sprintf(poolModel, "listed", a, b, deck), strings.ReplaceAll(question, "= [", "= [] + ["))
		want, err := eval.New(plain, eval.Options{}).Eval(t.Context(), 0)
		if err != nil {
			t.Fatalf("%s%s\n%v", model, question, err)
		}
		for _, float := range []bool{false, true} {
			got, err := eval.New(program, eval.Options{Float: float}).Eval(t.Context(), 0)
			agrees := err == nil && got.Dist.Len() == want.Dist.Len()
			for i := 0; agrees && i < want.Dist.Len(); i++ {
				off := got.Dist.Probability(i).Sub(want.Dist.Probability(i))
				agrees = got.Dist.Value(i).String() == want.Dist.Value(i).String() && (off.IsZero() || float && math.Abs(off.Float64()) < 1e-12)
			}
			if !agrees {
				t.Fatalf("seed %d, float %v:%s%s\n%v", seed, float, model, question, err)
			}
		}
		// Real rolls run the fused code by its plain meaning.
		sample, err := eval.New(program, eval.Options{Samples: 30}).Eval(t.Context(), 0)
		if err != nil || slices.ContainsFunc(outcomeTexts(sample.Dist), func(text string) bool { return !slices.Contains(outcomeTexts(want.Dist), text) }) {
			t.Fatalf("seed %d, sampled:%s%s\n%v", seed, model, question, err)
		}
	}
	if fused < questions/2 {
		t.Errorf("only %d of %d questions were fused", fused, questions)
	}
}

// These pools have far more rolls than the limit allows, so each check passes only if it is fused.
func TestLargePoolsAreNotListed(t *testing.T) {
	model, err := testSource.Load("large-pools.savant")
	if err == nil {
		err = runChecks(t, model, eval.Options{Limits: budget.Limits{Outcomes: 20_000}})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Questions that mean the same must get the same answer for about the same work.
func TestEquivalentQuestionsAboutPoolsCostAlike(t *testing.T) {
	const model = "p = pool(16, d12)\nq = pool(12, d12)"
	for _, spellings := range [][]string{
		{"count_of(max(p), p)", "count_of(min(p), p)", "{ low = sort(p)[1]; len([x for x in p if low == x]) }", "count([x >= p[1] for x in p])"},
		{"count([x > max(q) for x in p])", "count([min(q) > x for x in p])", "{ t = 0; for x in p { if x > q[1] then t += 1 }; t }"},
		{"count([x > y for x in p for y in q])", "sum([count([y > x for y in q]) for x in p])"},
		{"largest_set(highest(4, p))", "largest_set(lowest(4, p))"},
		{"successes(9, p) - 2 * count_of(1, p)", "{ hits = successes(9, p); ones = count_of(1, p); -2 * ones + hits }"},
		{"longest_run(p) >= 5", "4 < longest_run(p)", "{ run = longest_run(p); run + 1 >= 6 }", "not (-longest_run(p) > -5)"},
	} {
		var first eval.Result
		var firstWork int64
		for i, question := range spellings {
			m := eval.New(compileQuestion(t, model, "mean("+question+")"), eval.Options{})
			result := mustEval(t, m, 0)
			if i == 0 {
				first, firstWork = result, m.Spent()
			}
			if result.Value.String() != first.Value.String() || m.Spent() > 2*firstWork || firstWork > 2*m.Spent() {
				t.Errorf("%s is %s after %d steps, but %s is %s after %d", question, result.Value, m.Spent(), spellings[0], first.Value, firstWork)
			}
		}
	}
}
