package lua

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// generator makes models at random.
type generator struct {
	*rand.Rand
	names     []string // that hold a number
	functions []string // of one number
}

func (g *generator) among(options ...string) string { return options[g.IntN(len(options))] }

var hole = regexp.MustCompile(`\$[a-z]`)

// fill puts a number at each $n, a condition at each $c and a list at each $l.
func (g *generator) fill(depth int, forms ...string) string {
	return hole.ReplaceAllStringFunc(g.among(forms...), func(kind string) string {
		return map[string]func(int) string{"$n": g.number, "$c": g.condition, "$l": g.list}[kind](depth - 1)
	})
}

func (g *generator) number(depth int) string {
	if depth <= 0 {
		return g.among(g.among(g.names...), g.among(g.names...), fmt.Sprint(g.IntN(12)), g.among("1.15", "0.29", "35%", "(1 / 3)", "1000003", "(-7)", "0.5"))
	}
	local := fmt.Sprint("v", g.Int64())
	return g.fill(depth,
		"($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($n - $n * $n + $n)", "($n mod $n)", "(-$n)", "($n^2)", "($n + $c)", "($c * $n)",
		g.among("floor", "ceil", "trunc", "round", "round_even")+g.among("($n)", "($n / 2)", "($n, 0.01)", "($n, step = 5)", "($n, places = 1)"),
		"min($n, $n, $n)", "max($n, $n)", "abs($n)", "sign($n)", "clamp($n, -3, 40.5)",
		"floor(50 * "+g.among("log2", "log10", "ln", "sqrt")+"(1 + abs($n)))", "sqrt(abs($n))", "(1.5^clamp($n, -4, 4))",
		"(if $c then $n else $n)", "(case { $c: $n, $c: $n, else: $n })", "sum($l)", "len($l)", "max($l)", "$l[1]", "{a: $n, b: $n}.b",
		g.among(g.functions...)+"($n)",
		strings.ReplaceAll("({ @ = $n; for @i in $l { if $c then @ += @i else @ = @ / 2 }; @ })", "@", local),
	)
}

func (g *generator) condition(depth int) string {
	if depth <= 0 {
		return g.among("lucky", "(size == \"large\")", "(x < y)")
	}
	return g.fill(depth, "($n "+g.among("<", "<=", "==", "!=", ">", ">=")+" $n)", "($n < $n <= $n)",
		"($c and $c)", "($c or $c)", "(not $c)", "($n in $l)", "($n in -4..9)", "($l < $l)", "(if $c then $c else $c)")
}

func (g *generator) list(depth int) string {
	if depth <= 0 {
		return g.among("[x, y, 2]", "(1..3)", "[0.5, 4]")
	}
	return g.fill(depth, "[$n, $n]", "($l + $l)", "sort($l)", "reverse($l)", strings.ReplaceAll("([1] + [@ * $n for @ in $l if $c])", "@", fmt.Sprint("i", g.Int64())))
}

const inputs = `input x: -50..50 = 7
input y: 0..27 step 0.1 = 2.5
input z: 0..1000 = x * x
input lucky: bool
input size: ["small", "large"]
`

// diceModel mixes named rolls, calls and replacements, and asks for every kind of statistic.
func (g *generator) diceModel() string {
	die := func() string {
		return g.among("d4", "2d3", "3d3kh2", "2d4kl1", "d(1 + abs(x) mod 3)", "uniform(-1, bonus)", "chance(y / 27)", "binomial(2, y / 30)",
			"pick([x, y, x])", "(pick { y / 50: 1, 25%: d2, else: x })", "dice(bonus, 2)", "best(d3)", "twice(d2)", "{ k = d3; k * k - d(k) }")
	}
	text := inputs + "bonus = 1 + (x > y)\nbest(r()) = max(r(), r())\ntwice(n) = n + n + d2\nbeats(n) = prob(d4 + bonus > n)\n"
	text += "a = d3 + bonus + " + die() + "\nb = " + g.among("a + "+die(), "if a > 2 then a else "+die(), "a() - a") + "\n"
	for i := range 8 {
		roll := g.among("a", "b", "b - a", "b() + a", "a + "+die(), "best(a)", "b(bonus = 3)", "a * beats(a)", "max(b, y)", "d2 + mean(a)")
		question := g.among("mean(@)", "prob(@ > y / 5)", "stddev(@)", "least(@) + most(@)", "quantile(@, 40%)", "mean(a + @ given a > 2)", "@", "@ >= 3")
		text += fmt.Sprintf("show r%d%s = %s\n", i, g.among("", "", " as fraction", " as percent(1)", " as grouped(2)"), strings.ReplaceAll(question, "@", "("+roll+")"))
	}
	return text + "show a\nmiddle = mean(b)\nshow swapped = middle(bonus = 2)\n"
}

// wideModel compares and averages even rolls that are wide enough to be left open, but few enough for the engine.
func (g *generator) wideModel() string {
	wide := func() string {
		return g.among("uniform(x, x + 40)", "d(33 + abs(x))", "uniform(-20, 15)", "d36", "below(34 + abs(x) mod 5)")
	}
	term := func() string {
		return g.among("a", "b", "a", "b", "a()", "-a", "2 * b", "a / 3", "a + d2", "x", "y", "20", "b - y * 2", "a - b", "max(a, 9)", "min(a, b)",
			"abs(b - 7)", "clamp(a, 0, 12)", "floor(a / 2)", "a - a", "a * y", "a + sqrt(2)", "(if a > b then a - b else 0)", "60 * beats(a)")
	}
	condition := func() string { return term() + " " + g.among("<", "<=", "==", "!=", ">", ">=") + " " + term() }
	text := inputs + "below(n) = if n <= 1 then 0 else uniform(0, n - 1)\nbeats(n) = prob(d4 * 8 > n)\na = " + wide() + "\nb = " + wide() + "\n"
	for i := range 10 {
		question := g.among("prob($c)", "prob($c)", "prob($c and $c)", "prob($c or $c)", "mean($t)", "mean(if $c then $t else $t)", "mean(a + b given a - b > 0)")
		question = hole.ReplaceAllStringFunc(question, func(kind string) string { return map[string]func() string{"$c": condition, "$t": term}[kind]() })
		text += fmt.Sprintf("show r%d as decimal(9) = x + %s\n", i, question)
	}
	return text
}

func (g *generator) model() string {
	g.names, g.functions = []string{"x", "y", "z"}, []string{"abs"}
	text := inputs
	for i := range 12 {
		g.names = append(g.names, "p")
		text += fmt.Sprintf("f%d(p) = %s\n", i, g.number(2))
		g.names, g.functions = g.names[:len(g.names)-1], append(g.functions, fmt.Sprint("f", i))
		format := g.among("", "", " as fraction", " as percent(1)", " as decimal(3)", " as odds(0)", " as grouped(1)")
		text += fmt.Sprintf("show r%d%s = %s + x\n", i, format, g.number(1+g.IntN(3)))
		g.names = append(g.names, g.among(fmt.Sprint("r", i), fmt.Sprintf("r%d(x = %s)", i, g.among("3", "y", "x + 1"))))
	}
	return text
}

func TestRandomModelsMatchTheEngine(t *testing.T) {
	compareWithTheEngine(t, (*generator).model, Request{}, 40)
}

func TestPlayedDiceMatchTheEngine(t *testing.T) {
	compareWithTheEngine(t, (*generator).diceModel, Request{MaxEntries: 2}, 12)
}

func TestOpenRollsMatchTheEngine(t *testing.T) {
	compareWithTheEngine(t, (*generator).wideModel, Request{MaxEntries: 2}, 4)
}

func compareWithTheEngine(t *testing.T, makeModel func(*generator) string, request Request, models int) {
	t.Parallel()
	g := &generator{Rand: rand.New(rand.NewPCG(7, 7))}
	matched, refused := 0, 0
	for range models {
		text := makeModel(g)
		model, err := library.Builtins().Parse("random", text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		var calls, wants []string
		for range 4 {
			words := []string{fmt.Sprint("x=", g.IntN(101)-50), fmt.Sprint("y=", float64(g.IntN(271))/10), g.among("lucky=1", "size=large", "z=12")}
			for _, result := range model.Results {
				want := "error"
				if answers, err := (query.Request{Model: model, Query: sweep.ParseQuery(append(words, result.Name))}).Eval(t.Context()); err == nil {
					if d := answers[0].Dist; d != nil && d.Len() == 1 {
						answers[0].Value, answers[0].Dist = d.Value(0), nil
					}
					want = answers[0].Summary(report.Style{})
				}
				calls, wants = append(calls, result.Name+"|"+strings.Join(words, "|")), append(wants, want)
			}
		}
		for i, got := range invoke(t, export(t, model, request), calls...) {
			switch isError := strings.HasPrefix(got, "error"); {
			case got == wants[i]:
				matched++
			case isError && !strings.Contains(got, "module.lua") && wants[i] == "error":
			case refusal.MatchString(got):
				refused++
			default:
				t.Fatalf("%s gives %q, but the engine %q, in\n%s", calls[i], got, wants[i], text)
			}
		}
	}
	if t.Logf("%d answers match, and Lua refuses %d", matched, refused); matched < 35*models || refused > matched/8 {
		t.Error("too few answers were compared")
	}
}
