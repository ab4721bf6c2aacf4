package solve

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

var randomSearches = flag.Int("searches", 60, "how many random searches to compare")

// modelMaker writes a small random model of slots, points and switches.
type modelMaker struct{ *rand.Rand }

func (m modelMaker) oneOf(texts ...string) string { return texts[m.IntN(len(texts))] }

func (m modelMaker) items() string {
	text := "name,slot,set,a,b,c,price\n"
	lowest, spread := -m.IntN(2)*m.IntN(6), 2+m.IntN(12)
	for _, slot := range []string{"head", "body", "ring"} {
		for i := range 2 + m.IntN(4) {
			text += fmt.Sprintf("%s %d,%s,%s,%d,%d,%.1f,%d\n", slot, i, slot, m.oneOf("wolf", "bear", "owl"),
				lowest+m.IntN(spread), lowest+m.IntN(spread), float64(m.IntN(40))/10, m.IntN(9))
		}
	}
	return text
}

const slotsAndTotals = `
data Items from "items.csv"
input head: [e for e in Items if e.slot == "head"]
input body: [e for e in Items if e.slot == "body"]
input left: [e for e in Items if e.slot == "ring"]
input right: [e for e in Items if e.slot == "ring"]
input points: 0..3
input potion: bool
worn = [head, body, left, right]
A = sum([e.a for e in worn]) + points
B = { total = 0; for e in worn { if e.set != "owl" or potion then total += e.b }; total }
from(i) = if i > len(worn) then 0 else worn[i].c + from(i + 1)
C = from(1)
pieces(set) = len([e for e in worn if e.set == set])
cost = head.price + body.price + left.price + right.price + 2 * points + potion
stats = { s = {x: 1, y: 2}; for e in worn { s.x += e.a; s.y = s.y + e.price }; s }
owls = { found = []; for e in worn { if e.set == "owl" then found += [e.b] }; found }
tally = { counts = [0, 0, 0]; for e in worn { counts[e.price mod 3 + 1] += e.a }; counts }
style = if A > B then "fast" else if potion then "drunk" else head.set
die = d6
main = if potion then head else body
strike(power) = if chance(1/4) then 2 * d(abs(power) + 1) else uniform(0, abs(power))
process siege(power) { state wall = 3 + points; until wall == 0; turn { wall = max(0, wall - uniform(1, 2 + max(0, floor(power)))) } }
process ascent(grip) { state height = 0; until height >= 3; turn { if chance((12 + grip) / 24) then height += 1 else if potion then height = 2 - height } }
process duel(power) { state foe = 6; until foe <= 0; turn { if chance(1/2) then foe -= 1 + abs(floor(power / 4)) } }
`

func (m modelMaker) number(depth int) string {
	if depth == 0 {
		return m.oneOf("A", "A", "B", "B", "C", "cost", "points", "head.a", "left.b", "main.a", "stats.x", "stats.y", "potion", "3", "0.7", "-2",
			`pieces("wolf")`, `[0, 0, 5, 5, 12][pieces("bear") + 1]`, "product([1 + e.c / 10 for e in worn])", "max([e.a for e in worn])",
			"sort([e.b for e in worn])[2]", "sum([sqrt(e.price) for e in worn])", "sum([1 / (e.price + 1) for e in worn if e.a > 0])",
			"sum(owls)", "max(owls + [0])", "tally[2]", "tally[points mod 3 + 1]", `(style == "fast" or style == "owl")`, "A(points = 2 * potion)",
			"sum([k * e.a for k, e in [[1, head], [2, left]]])", "sum([i for e in worn for i in 1..e.price if i > 5])", `len("{A}{left}")`,
			"(if B == 0 then 0 else A / B)", "Items[main].price", "floor(C, step = 0.5)", "2^points")
	}
	pattern := m.oneOf("(# + #)", "(# + #)", "(# - #)", "(# * #)", "(# * #)", "min(#, #)", "max(#, #)", "floor(# / 3)", "ceil(# * 0.4)", "round(# / 2)",
		"trunc(# / 2)", "round_even(# / 2)", "abs(#)", "sign(#)", "(# / (1 + abs(#)))", "(#)^2", "(# mod 3)", "clamp(#, 0, 6)", "(if ? then # else #)", "(# + 4 * (?))",
		"sqrt(abs(#))", "ln(1 + abs(#))", "0.9^clamp(floor(#), -3, 20)", "mean(~)", "prob(~ >= #)", "prob(uniform(-1, abs(A)) - d8 > A / 3)", "prob(d(1 + points) + d6 <= points)",
		"mean(max(~, #))", "variance(~)",
		"mean(d6 * # + explode(d4))", "mean(die + # given die + points > 3)", "mean(sum(highest(2, pool(2 + points, d4))) + #)",
		"prob(siege(clamp(#, -9, 9)).turns <= 2)", "mean(ascent(clamp(floor(#), -9, 9)).turns)", "prob(ascent(clamp(floor(#), -9, 9)).turns > 3)",
		"mean(siege(clamp(#, -9, 9)).wall + siege(2).turns)", "mean(duel(clamp(#, -20, 20)).turns)")
	return m.filled(pattern, depth)
}

func (m modelMaker) roll(depth int) string {
	return m.filled(m.oneOf("(d6 + #)", "strike(clamp(floor(#), -9, 9))", "(# * d4)", "(if d8 + # > 6 then 2d4 else #)", "binomial(3, clamp(# / 10, 0, 1))",
		"dice(clamp(floor(#), 0, 3), 4)", "{ r = d6; if r == 6 then 2 * # else if r + # > 4 then r else 0 }", "pick { clamp(# / 20, 0, 0.5): 3, 25%: #, else: d2 }",
		"sum([d4 + (if chance(1/3) then # else 0) for i in 1..2])", `(if pick(["x", "y", "z"]) == "x" then # else 1)`), depth+1)
}

func (m modelMaker) condition(depth int) string {
	return m.filled(m.oneOf("cost <= 14", "cost <= 20", "cost == 15", "left != right", "left.set == head.set", "# >= #", "# > #", "# < 8", "# != #", "# <= 5",
		`pieces("wolf") >= 2`, "not head in [left, right]", "all([e.a >= 0 for e in worn])", `any([e.set == "owl" for e in worn])`, "A in 2..9", "potion",
		"(30 + A) * (25 + B) >= 1500", "(30 + A) / (25 + B) < 1.3"), depth+1)
}

// filled puts a number for each #, a condition for each ? and a roll for each ~.
func (m modelMaker) filled(pattern string, depth int) string {
	var b strings.Builder
	for _, r := range pattern {
		switch r {
		case '#':
			b.WriteString(m.number(m.IntN(depth)))
		case '?':
			b.WriteString(m.condition(m.IntN(depth)))
		case '~':
			b.WriteString(m.roll(m.IntN(depth)))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func (m modelMaker) request() Request {
	condition := m.filled(m.oneOf("true", "?", "?", "? and ?", "? and ?", "? or ?", "not (? and ?)"), 2)
	request := Request{
		Query:     sweep.Query{Expressions: []string{condition}},
		For:       []string{"head", "body", "left", "right", "points", "potion"},
		Objective: m.number(1+m.IntN(3)) + m.oneOf(" + A + B", " + 0 * A * B", " - B * A", " * (A + B)", " * (30 + A) * (25 + B)", " * (30 + A) / (25 + B)"),
		Maximize:  m.IntN(3) > 0,
	}
	switch m.IntN(4) {
	case 0:
		request.Top = 1 + m.IntN(30)
	case 1:
		request.Frontier = m.oneOf("cost", "cost", "-C", "cost * (1 + potion)")
	}
	return request
}

func loadWithItems(t testing.TB, text, items string) *resolve.Model {
	t.Helper()
	model, err := resolve.Source{Files: fstest.MapFS{"items.csv": {Data: []byte(items)}}}.Parse("test.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// summary leaves out which of equal solutions stands on a frontier, as any may.
func summary(a *Answer) string {
	text := fmt.Sprintln(len(a.Undecided) > 0, a.More)
	for _, s := range a.Solutions {
		if a.Cost != nil {
			text += a.CostOf(s).Figure(report.Style{}).Marked()
		} else {
			text += fmt.Sprint(s.Values)
		}
		text += " " + a.ObjectiveOf(s).Figure(report.Style{}).Marked() + "\n"
	}
	return text
}

func TestStructureMatchesTryingEveryCombination(t *testing.T) {
	unsolved, tied := 0, 0
	for seed := range uint64(*randomSearches) {
		m := modelMaker{rand.New(rand.NewPCG(seed, 16))}
		items, request := m.items(), m.request()
		model := loadWithItems(t, slotsAndTotals, items)
		request.method = everyCase
		want, err := Solve(t.Context(), model, request)
		if err != nil {
			t.Fatalf("seed %d: %+v: %v", seed, request, err)
		}
		request.method = byStructure
		got, err := Solve(t.Context(), model, request)
		if err != nil {
			t.Fatalf("seed %d: %+v: %v", seed, request, err)
		}
		if summary(got) != summary(want) {
			t.Errorf("seed %d: %+v\n%s\ngot %s\nwant %s", seed, request, items, summary(got), summary(want))
		}
		if len(want.Solutions) == 0 {
			unsolved++
		}
		if want.More > 0 {
			tied++
		}
	}
	if unsolved == 0 || tied == 0 {
		t.Errorf("%d searches had no solution and %d had many; both kinds are wanted", unsolved, tied)
	}
}

// manySlots has eight slots of forty items, with a multiplier on each, so that it takes the search some work.
func manySlots(t *testing.T) *resolve.Model {
	random := rand.New(rand.NewPCG(1, 1))
	items, text, worn := "name,slot,a,b,more,price\n", "data Items from \"items.csv\"\n", []string{}
	for slot := range 8 {
		for i := range 40 {
			items += fmt.Sprintf("item %d of %d,%d,%d,%d,%d,%d\n", i, slot, slot, random.IntN(50), random.IntN(50), random.IntN(20), 1+random.IntN(99))
		}
		worn = append(worn, fmt.Sprint("s", slot))
		text += fmt.Sprintf("input s%d: [e for e in Items if e.slot == %[1]d]\n", slot)
	}
	return loadWithItems(t, text+"worn = ["+strings.Join(worn, ", ")+`]
cost = sum([e.price for e in worn])
score = sum([e.a for e in worn]) * sum([e.b for e in worn]) * product([1 + e.more / 100 for e in worn])
hashed = (sum([e.a for e in worn]) * 7919 * sum([e.b for e in worn]) + cost^3 * sum([e.more for e in worn])) mod 100000007`, items)
}

func TestALimitLeavesTheBestSoFarAndATrueBound(t *testing.T) {
	model := manySlots(t)
	for _, objective := range []string{"score", "hashed"} {
		solveWithin := func(cases int) (*Answer, float64) {
			answer, err := Solve(t.Context(), model, Request{Query: ask("cost <= 200").Query, Objective: objective, Maximize: true, MaxCases: cases})
			if err != nil {
				t.Fatal(err)
			}
			best, _ := answer.Solutions[0].Objective.Value.Num()
			return answer, best.Float64()
		}
		early, earlyBest := solveWithin(1)
		again, _ := solveWithin(1)
		late, lateBest := solveWithin(2_000_000)
		if summary(early) != summary(again) || earlyBest > lateBest || early.Unproved != nil && early.Unproved.Bound < lateBest {
			t.Errorf("%s: %v (%+v) and then %v, though more work gave %v", objective, earlyBest, early.Unproved, summary(again), lateBest)
		}
		if isProved := late.Unproved == nil; isProved != (objective == "score") {
			t.Errorf("%s: proved is %v", objective, isProved)
		}
	}
}

func TestAnAbortKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request := Request{Objective: "hashed", Maximize: true}
	request.Options.Progress = func(_ string, done, _ int64) {
		if done > 100 {
			cancel()
		}
	}
	answer, err := Solve(ctx, manySlots(t), request)
	if err != nil || len(answer.Solutions) == 0 || !errors.Is(answer.Abort(), context.Canceled) {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestABlankCellIsReportedOnlyWhereItIsRead(t *testing.T) {
	model := loadWithItems(t, `data Items from "items.csv"
input left: Items
input right: Items
reach(e) = if e.kind == "bow" then e.range else 1`, "name,kind,range\nclub,melee,\nshort,bow,4\nlong,bow,9\n")
	request := Request{Objective: "reach(left) + reach(right)", Maximize: true, method: byStructure}
	if answer, err := Solve(t.Context(), model, request); err != nil || spans(answer.Solutions) != "[long long]" {
		t.Errorf("got %+v, %v", answer, err)
	}
	request.Objective = "left.range + right.range"
	if _, err := Solve(t.Context(), model, request); err == nil || !strings.Contains(err.Error(), "must be a number") {
		t.Errorf("got %v", err)
	}
}

// Each loop builds on its last value twice, so that its formula has few parts but 2^40 paths.
func TestALoopThatReusesItsValueIsSearched(t *testing.T) {
	for _, condition := range []string{
		"{ odd = false; for i in 1..41 { if a * b > c * i then odd = not odd }; odd }",
		"{ ok = a * b > c; for i in 1..41 { ok = (ok and a * b > c + i) and (ok and a * c < b + i) }; ok }",
		`{ x = "p"; y = "qq"; for i in 1..41 { z = x; if a * b > c * i then { x = y; y = z } }; len("{x}{a}") == 3 }`,
		"{ x = min(a * b - c, 1); x = max(x, 0); for i in 1..41 { x = x * x }; mean(if chance(c / 9) then x else a) > 0 }",
	} {
		model := loadWithItems(t, "input a: 0..9\ninput b: 0..9\ninput c: 0..9\nholds = "+condition, "")
		request := Request{Query: ask("holds").Query, Objective: "a + b - c", Maximize: true, method: byStructure}
		answer, err := Solve(t.Context(), model, request)
		if err != nil || spans(answer.Solutions) != "[9 9 0]" {
			t.Errorf("%s: got %+v, %v", condition, answer, err)
		}
	}
}

// With 20 points to share, a * b + c is greatest at 10 × 10, however small a multiple of it is asked for.
func TestAnObjectiveTooSmallForFloatsIsSearched(t *testing.T) {
	model := loadWithItems(t, "input a: 0..12\ninput b: 0..12\ninput c: 0..3\nx = a * b + c", "")
	for _, objective := range []string{
		"exp(-800 - x)", "0.5^(1100 + x)", "exp(-400 - x) * exp(-400 - x)", "-x / 10^400", "1 / (10^200 * (1 + x) + a)",
	} {
		answer, err := Solve(t.Context(), model, Request{Query: ask("a + b + c <= 20").Query, Objective: objective, method: byStructure})
		if err != nil || spans(answer.Solutions) != "[10 10 0]" {
			t.Errorf("%s: got %+v, %v", objective, answer, err)
		}
	}
}
