package plan

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/resolve"
)

func requestFor(t *testing.T, text string) Request {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return Request{Model: model}
}

// race is a made-up game on a grid. Each turn a d3 is rolled, and then a move takes the roll off a or b, or a fixed amount off both.
type race struct {
	a, b    int
	modulus int
	rule    int
}

func (g race) text() string {
	rule := []string{"(a + b) mod %d != 0", "a mod %d == 0 or b > a", "a != %d and b != a", "roll + b > %d"}[g.rule]
	return fmt.Sprintf(`process race {
  state a = %d
  state b = %d
  state cost = 0
  until a <= 0 or b <= 0
  turn {
    roll = d3
    is_high = roll == 3
    choose move in ["left", "right", "both"] if move != "both" or (`+rule+`)
    cost += case { move == "left": 2 + is_high, move == "right": 1 + (a mod 2), else: 1 + (turns == 1) }
    if move != "right" then a -= (if move == "left" then roll else 2)
    if move != "left" then b -= (if move == "right" then roll else 2)
  }
  minimize cost
}`, g.a, g.b, g.modulus)
}

func (g race) allowsBoth(a, b, roll int) bool {
	return []bool{(a+b)%g.modulus != 0, a%g.modulus == 0 || b > a, a != g.modulus && b != a, roll+b > g.modulus}[g.rule]
}

func count(b bool) int { return map[bool]int{true: 1}[b] }

// costs returns the mean cost of each move that is allowed, by plain recursion.
func (g race) costs(known map[[3]int]*big.Rat, a, b, turns, roll int) map[string]*big.Rat {
	after := func(cost, a, b int) *big.Rat {
		key := [3]int{a, b, min(turns+1, 2)}
		if known[key] == nil {
			known[key] = new(big.Rat)
			for next := 1; next <= 3 && a > 0 && b > 0; next++ {
				known[key].Add(known[key], new(big.Rat).Quo(least(g.costs(known, a, b, turns+1, next)), big.NewRat(3, 1)))
			}
		}
		return new(big.Rat).Add(known[key], big.NewRat(int64(cost), 1))
	}
	costs := map[string]*big.Rat{"left": after(2+count(roll == 3), a-roll, b), "right": after(1+a%2, a, b-roll)}
	if g.allowsBoth(a, b, roll) {
		costs["both"] = after(1+count(turns == 1), a-2, b-2)
	}
	return costs
}

func least(costs map[string]*big.Rat) (best *big.Rat) {
	for _, cost := range costs {
		if best == nil || cost.Cmp(best) < 0 {
			best = cost
		}
	}
	return best
}

func randomRace(r *rand.Rand) race {
	return race{5 + r.IntN(9), 5 + r.IntN(9), 2 + r.IntN(4), r.IntN(4)}
}

func TestAnySituationGetsTheLossOfEachMove(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 40 {
		g := randomRace(r)
		a, b, turns, roll := 1+r.IntN(16), 1+r.IntN(16), r.IntN(3), 1+r.IntN(3)
		typed := fmt.Sprintf("a=%d, b=%d turns=%d, roll=%d, cost=10", a, b, turns, roll)
		values, _ := ParseValues(typed)
		advice, err := Advise(t.Context(), requestFor(t, g.text()), Situation{Values: values})
		if err != nil {
			t.Fatalf("%s: %v\n%s", typed, err, g.text())
		}
		costs := g.costs(map[[3]int]*big.Rat{}, a, b, turns, roll)
		options := advice.Choices()[0].Options
		if want := new(big.Rat).Add(least(costs), big.NewRat(10, 1)); advice.means[0].Rat().Cmp(want) != 0 || len(options) != len(costs) {
			t.Fatalf("%s: got %v and %d options, want %v and %v\n%s", typed, advice.means[0], len(options), want, costs, g.text())
		}
		for i, option := range options {
			want, got := new(big.Rat).Sub(costs[option.Option], least(costs)), *option.Loses.Value
			if option.Loses.Expression != "mean(cost)" {
				got = "0"
			}
			if got != want.RatString() || i == 0 && got != "0" {
				t.Fatalf("%s: %s loses %s, want %v\n%s", typed, option.Option, got, want, g.text())
			}
		}
	}
}

func (c ConditionJSON) fits(text string) bool {
	n, _ := strconv.Atoi(text)
	from, _ := strconv.Atoi(c.From)
	to, _ := strconv.Atoi(c.To)
	return (c.Values == nil || slices.Contains(c.Values, text)) && (c.From == "" || from <= n) && (c.To == "" || n <= to)
}

func TestNoRuleFitsAStateThatRulesItsMoveOut(t *testing.T) {
	r, tried := rand.New(rand.NewPCG(3, 3)), 0
	for range 30 {
		g := randomRace(r)
		best, err := Find(t.Context(), requestFor(t, g.text()))
		if err != nil {
			t.Fatal(err)
		}
		for _, rule := range best.Choices()[0].Rules {
			for i := 0; i < 20*20*3 && rule.Choose == "both"; i++ {
				a, b, roll := 1+i%20, 1+i/20%20, 1+i/400
				if !rule.When["a"].fits(fmt.Sprint(a)) || !rule.When["b"].fits(fmt.Sprint(b)) || !rule.When["roll"].fits(fmt.Sprint(roll)) {
					continue
				}
				tried++
				if !g.allowsBoth(a, b, roll) {
					t.Fatalf("%+v fits a = %d, b = %d, roll = %d\n%s", rule, a, b, roll, g.text())
				}
			}
		}
	}
	if tried < 500 {
		t.Errorf("only %d states were tried", tried)
	}
}

// The plan sells at every price that it sees. It sees the barred price only if it asks for a second offer, which it never does.
func TestNoRangeHidesAValueThatRulesItsMoveOut(t *testing.T) {
	const model = `process sale { state gold = 0; until turns == 1
		turn {
			choose asks_again in [false, true]
			price = if asks_again then BARRED else pick(PRICES)
			choose move in ["sell", "keep"] if move == "keep" or price != BARRED
			if move == "sell" then gold = price + 1
		}
		maximize gold }`
	for _, c := range []struct{ prices, barred string }{
		{"[1000, 9000]", "5000"}, {"[0.25, 0.75]", "0.5"}, {"[2, 5]", "3.5"}, {"[1, 2, 3, 700.5]", "100"},
	} {
		best, err := Find(t.Context(), requestFor(t, strings.NewReplacer("PRICES", c.prices, "BARRED", c.barred).Replace(model)))
		if err != nil {
			t.Fatal(err)
		}
		barred, _ := num.Parse(c.barred)
		sells := best.decisions[1]
		for _, r := range sells.rules {
			if len(r.when) == 0 || r.when[0].allows(value.Number(barred)) {
				t.Errorf("%v: %+v fits the barred price", c, r)
			}
		}
	}
}

// The plan sells every hand that it sees, and never asks for the barred one.
func TestNoRangeHidesAPoolThatRulesItsMoveOut(t *testing.T) {
	const model = `process sale { state gold = 0; until turns == 1
		turn {
			choose asks_again in [false, true]
			dice = if asks_again then pool([3, 3]) else pool(1, pick([2, 6])) + pool(1, pick([1, 5]))
			choose move in ["sell", "keep"] if move == "keep" or RULE
			if move == "sell" then gold = 1
		}
		maximize gold }`
	isUnmet := func(c condition) bool { return !c.allows(value.Int(3)) }
	for _, rule := range []string{"largest_set(dice) < 2", "sets(2, dice) == 0", "len(distinct(dice)) == 2", "count_of(3, dice) == 0"} {
		best, err := Find(t.Context(), requestFor(t, strings.Replace(model, "RULE", rule, 1)))
		if err != nil {
			t.Fatal(err)
		}
		sells := best.decisions[1]
		for _, r := range sells.rules {
			if !slices.Equal(sells.variables, []string{"dice[1]", "dice[2]"}) || !slices.ContainsFunc(r.when, isUnmet) {
				t.Errorf("%s: %+v of %v fits two threes", rule, r, sells.variables)
			}
		}
	}
}

func TestALongRangeThatAllowsItsMoveIsOneRule(t *testing.T) {
	best, err := Find(t.Context(), requestFor(t, `process sale { state gold = 0; until turns == 1
		turn {
			price = pick([0.5, 7, 9000.25])
			choose move in ["sell", "keep"] if move == "keep" or price >= 0.5
			if move == "sell" then gold = price
		}
		maximize gold }`))
	if err != nil || len(best.decisions[0].rules) != 1 {
		t.Errorf("got %+v, %v", best, err)
	}
}

func TestARuleFitsNoLongerListThatRulesItsMoveOut(t *testing.T) {
	best, err := Find(t.Context(), requestFor(t, `process pack { state gold = 0; until turns == 1
		turn {
			choose fills in [false, true]
			bag = if fills then [1, 2, 3] else [1, 2]
			choose move in ["loot", "leave"] if move == "leave" or len(bag) < 3
			if move == "loot" then gold = 1
		}
		maximize gold }`))
	if err != nil || !slices.Contains(best.decisions[1].variables, "len(bag)") {
		t.Errorf("got %+v, %v", best, err)
	}
}

// adviceFor returns the first choice's name, its best move and the objective, or else the mistake.
func adviceFor(t *testing.T, text, typed string) string {
	t.Helper()
	values, _ := ParseValues(typed)
	advice, err := Advise(t.Context(), requestFor(t, text), Situation{Values: values})
	if err != nil {
		return diag.All(err)[0].Message
	}
	choice := advice.Choices()[0]
	return choice.Name + " " + choice.Choose + " " + advice.means[0].String()
}

func TestASituationUsesAllThatItIsGiven(t *testing.T) {
	oneTurn := func(states, turn string) string {
		return "process p {\n" + states + "\nstate score = 0\nuntil turns >= 1\nturn {\n" + turn + "\n}\nmaximize score\n}"
	}
	loop := oneTurn("state n = 3", "for i in 1..n { choose x in [0, 1]; score += x * 10 * i }")
	nested := oneTurn("", "for a in [1, 2] { for b in a..3 { c = 10 * a + b; choose x in [0, 1]; score += x * c } }")
	branch := oneTurn("", "roll = d6\nif roll > 3 then { choose hit in [1, 2]; score += hit } else { choose duck in [1, 2]; score -= duck }")
	high := oneTurn("", "roll = d6; is_high = roll > 3\nchoose x in [1, 2]; score += if is_high then x else -x")
	hands := oneTurn("", "hands = deal(2, 2, 1..6); choose x in [1, 2]; score += hands[x][1]")
	names := oneTurn(`state bag = ["iron bar", "gem"]`, `choose x in [1, 2]; score += bag[x] == "gem"`)
	for _, c := range []struct{ text, typed, want string }{
		{loop, "i_number=1", "x 1 60"},
		{loop, "i_number=2", "x 1 50"},
		{loop, "i_number=4, n=5", "x 1 90"},
		{loop, "i_number=4", "`i_number` cannot be 4"},
		{loop, "i_number=0", "`i_number` cannot be 0"},
		{loop, "i_number=1.5", "`i_number` cannot be 1.5"},
		{loop, "i_number=1, turns=-1", "`turns` cannot be -1"},
		{nested, "a_number=1, b_number=3", "x 1 58"}, // 13 + 22 + 23
		{nested, "a_number=2, b_number=2", "x 1 23"},
		{nested, "a_number=2, b_number=3", "`b_number` cannot be 3"},
		{branch, "roll=1", "duck 1 -1"},
		{branch, "roll=4", "hit 2 2"},
		{high, "roll=5", "x 2 2"},
		{high, "is_high=no", "x 1 -1"},
		{high, "roll=1, is_high=yes", "`is_high` follows from the other variables, which make it false"},
		{hands, "hands=[[1, 6], [2, 3]]", "x 1 6"},
		{hands, "hands=1,2", "`hands[1]` cannot be 1"},
		{names, "bag=Gem, iron bar", "x 1 1"},
	} {
		if got := adviceFor(t, c.text, c.typed); got != c.want {
			t.Errorf("%s: got %q, want %q\n%s", c.typed, got, c.want, c.text)
		}
	}
}

func TestSituationsAreReadAsPlayersTypeThem(t *testing.T) {
	const text = `process hand {
  state place = "road"
  state bag = [1, 0]
  state score = 0
  until place == "home"
  turn {
    dice = pool(2, d6)
    is_pair = dice[1] == dice[2]
    choose kept in subpools(dice) if is_pair or len(kept) < 2
    score += sum(kept + pool(2 - len(kept), d6))
    for round in ["first", "second"] {
      choose spend in [false, true] if not spend or bag[2] > 0
      if spend then { bag[2] -= 1; score += if round == "first" then 1 else 5 }
    }
    place = if place == "road" then "inn" else "home"
  }
  maximize score
}`
	for _, c := range []struct{ choice, typed, want string }{
		{"", "dice=2 6, place=Inn", "[6] 19/2"}, // 6 + 7/2
		{"", "dice=[5,5] place=inn bag[2]=1 score=3", "[5, 5] 18"},
		{"spend", "round_number=1, place=inn, bag=0,1", "false 5"},
		{"spend", "round_number=2, place=inn, bag=0,1, round=second", "true 5"},
		{"", "place=inn", "does not say what `dice` is"},
		{"", "dice=7,1", "cannot hold 7"},
		{"", "dice=1,2, is_pair=yes", "follows from the other variables"},
		{"", "dice=1,2, place=home", "already over"},
		{"", "dice=1,2, place=rod", "is never \"rod\""},
		{"", "dice=1,2, bag[3]=1", "there is no `bag[3]`"},
		{"", "dice=1,2, score=d6", "is a roll"},
		{"", "dise=1,2", "no variable `dise`"},
		{"keep", "dice=1,2", "no choice called `keep`"},
	} {
		values, _ := ParseValues(c.typed)
		advice, err := Advise(t.Context(), requestFor(t, text), Situation{Choice: c.choice, Values: values})
		var got string
		if err != nil {
			got = diag.All(err)[0].Message
		} else {
			got = advice.Choices()[0].Choose + " " + advice.means[0].String()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.typed, got, c.want)
		}
	}
}
