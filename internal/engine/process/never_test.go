package process_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// maze is a walk on places 1 to 6, of which the last two are exits. Each turn earns one or two
// units of gold, and takes one of three ways at random. Some places may lead to no exit.
type maze struct {
	ways [mazeRooms + 1][3]int
	pay  [mazeRooms + 1]int
	unit string
}

const (
	mazeRooms = 4
	mazeTurns = 6 // no question tells larger turns or gold apart
)

// run is how one walk comes out. If it never ends, the other fields mean nothing.
type run struct {
	place, turns, gold int
	rich, never        bool
}

func newMaze(r *rand.Rand, units ...string) (m maze) {
	m.unit = units[r.IntN(len(units))]
	for room := 1; room <= mazeRooms; room++ {
		m.pay[room] = 1 + r.IntN(2)
		for way := range m.ways[room] {
			m.ways[room][way] = 1 + r.IntN(mazeRooms+2)
			if room > 2 && r.IntN(8) > 0 {
				m.ways[room][way] = 3 + r.IntN(2)
			}
		}
	}
	return m
}

func (m maze) String() string {
	list := func(items any) string { return strings.ReplaceAll(fmt.Sprint(items), " ", ", ") }
	return fmt.Sprintf(`unit = %s
process w { state place = 1; state gold = 0; state rich = false
until place > %d
turn { gold += unit * %s[place]; if gold >= 4 * unit then rich = true; place = pick(%s[place]) } }`,
		m.unit, mazeRooms, list(m.pay[1:]), list(m.ways[1:]))
}

// exits solves for the chance of leaving by an exit from each room, by eliminating one room after another.
func (m maze) exits() (chances [mazeRooms + 1][mazeRooms + 3]big.Rat) {
	for room := 1; room <= mazeRooms; room++ {
		for _, to := range m.ways[room] {
			chances[room][to].Add(&chances[room][to], big.NewRat(1, 3))
		}
	}
	for k := 1; k <= mazeRooms; k++ {
		leaves := new(big.Rat).Sub(big.NewRat(1, 1), &chances[k][k])
		chances[k][k].SetInt64(0)
		for to := 0; to < len(chances[k]) && leaves.Sign() > 0; to++ {
			chances[k][to].Quo(&chances[k][to], leaves)
		}
		for room := 1; room <= mazeRooms; room++ {
			through := new(big.Rat).Set(&chances[room][k])
			chances[room][k].SetInt64(0)
			for to := range chances[room] {
				chances[room][to].Add(&chances[room][to], new(big.Rat).Mul(through, &chances[k][to]))
			}
		}
	}
	return chances
}

// chance adds up the runs for which a condition holds.
func (m maze) chance(holds func(run) bool) *big.Rat {
	sum, exits := new(big.Rat), m.exits()
	count := func(r run, p *big.Rat) {
		if holds(r) {
			sum.Add(sum, p)
		}
	}
	var walk func(r run, p *big.Rat)
	walk = func(r run, p *big.Rat) {
		switch {
		case r.place > mazeRooms:
			count(r, p)
		case r.turns == mazeTurns:
			left := new(big.Rat).Set(p)
			for exit := mazeRooms + 1; exit <= mazeRooms+2; exit++ {
				share := new(big.Rat).Mul(p, &exits[r.place][exit])
				count(run{place: exit, turns: r.turns + 1, gold: r.gold + 1, rich: true}, share)
				left.Sub(left, share)
			}
			count(run{never: true}, left)
		default:
			gold := r.gold + m.pay[r.place]
			for _, to := range m.ways[r.place] {
				walk(run{place: to, turns: r.turns + 1, gold: gold, rich: gold >= 4}, new(big.Rat).Mul(p, big.NewRat(1, 3)))
			}
		}
	}
	walk(run{place: 1}, big.NewRat(1, 1))
	return sum
}

type claim struct {
	text  string
	holds func(run) bool
}

func randomClaim(r *rand.Rand, depth int) claim {
	k := 1 + r.IntN(mazeTurns-1)
	late := func(r run) bool { return r.never || r.turns > k }
	if depth == 0 {
		claims := []claim{
			{"w.turns > K", late},
			{"K - 2 * w.turns < -K", late},
			{"1 / w.turns < 1 / K", late},
			{"max([w.turns, 0]) > K", late},
			{"min(w.turns, K + 1) <= K", func(r run) bool { return !late(r) }},
			{"w.turns in 0..K", func(r run) bool { return !late(r) }},
			{"w.turns != K", func(r run) bool { return r.never || r.turns != k }},
			{"w.place == 5", func(r run) bool { return r.place == 5 }},
			{"w.place != 5", func(r run) bool { return r.place != 5 }},
			{"w.place in [6]", func(r run) bool { return r.place == 6 }},
			{"w.gold >= K * unit", func(r run) bool { return r.gold >= k }},
			{"w.gold < K * unit", func(r run) bool { return !r.never && r.gold < k }},
			{"w.rich", func(r run) bool { return r.rich }},
			{"w.rich == false", func(r run) bool { return !r.never && !r.rich }},
			{"any([w.rich, false])", func(r run) bool { return r.rich }},
		}
		c := claims[r.IntN(len(claims))]
		return claim{"(" + strings.ReplaceAll(c.text, "K", fmt.Sprint(k)) + ")", c.holds}
	}
	a, b := randomClaim(r, depth-1), randomClaim(r, r.IntN(depth))
	return []claim{
		{"(not " + a.text + ")", func(r run) bool { return !a.holds(r) }},
		{"(" + a.text + " and " + b.text + ")", func(r run) bool { return a.holds(r) && b.holds(r) }},
		{"(" + a.text + " or " + b.text + ")", func(r run) bool { return a.holds(r) || b.holds(r) }},
		{"(if " + a.text + " then true else " + b.text + ")", func(r run) bool { return a.holds(r) || b.holds(r) }},
	}[r.IntN(4)]
}

func TestProcessesThatMayNeverEndMatchBruteForce(t *testing.T) {
	r, unending := rand.New(rand.NewPCG(6, 6)), 0
	for i := range 40 {
		m := newMaze(r, "1", "1/3", "10^18", "10^400", "1/10^400")
		if m.chance(func(r run) bool { return r.never }).Sign() > 0 {
			unending++
		}
		for j := range 5 {
			c := randomClaim(r, r.IntN(3))
			want, question := m.chance(c.holds), "prob"+c.text
			exact := answers(t, m.String(), eval.Options{}, question, question+" + prob(not "+c.text+")")
			if !exact[0].IsExact() || exact[0].Rat().Cmp(want) != 0 || exact[1].String() != "1" {
				t.Fatalf("%s is %v, and %v with its opposite; want %v\n%v", question, exact[0], exact[1], want, m)
			}
			near, _ := want.Float64()
			if got := answers(t, m.String(), eval.Options{Float: true}, question)[0].Float64(); math.Abs(got-near) > 1e-12 {
				t.Fatalf("%s is %v in floats, want %v\n%v", question, got, near, m)
			}
			if i%3 != 0 || j != 0 {
				continue
			}
			if got := answers(t, m.String(), eval.Options{Samples: 1000, Seed: 1}, question)[0].Float64(); math.Abs(got-near) > 0.06 {
				t.Fatalf("%s is %v by sampling, want %v\n%v", question, got, near, m)
			}
		}
	}
	if unending < 10 {
		t.Errorf("only %d of the mazes have a trap", unending)
	}
}

const stuck = `process walk {
  state place = "road"
  until place == "home"
  turn { if place == "road" then place = pick { 50%: "road", 40%: "home", else: "bog" } }
}
process twice { state steps = 0; until turns == 2; turn { steps += walk().turns } }
process grind { state done = false; until done; turn { done = chance(1 / 500) } }`

func TestARunThatNeverEndsHasEndlessTurnsAndNoOtherValues(t *testing.T) {
	for question, want := range map[string]string{
		`prob(walk.turns > 2)`:                                 "2/5",
		`prob(walk.place != "home")`:                           "1/5",
		`prob(d2 == 1 or walk.place == "home")`:                "9/10",
		`prob(walk.place == "home" or d2 == 1)`:                "9/10",
		`mean(min(walk.turns, 2))`:                             "8/5",
		`mean(if walk.place == "home" then walk.turns else 0)`: "8/5",
		`quantile(walk.turns, 70%)`:                            "3",
		`least(walk.turns)`:                                    "1",
		`prob(walk().turns + walk().turns > 2)`:                "21/25",
		`prob(min([walk().turns for i in 1..2]) == 1)`:         "16/25",
		`prob(twice.steps > 2 and twice.turns == 2)`:           "21/25",
	} {
		if got := answers(t, stuck, eval.Options{}, question)[0]; got.String() != want {
			t.Errorf("%s is %v, want %s", question, got, want)
		}
	}
}

func TestANoteGivesTheChanceOfNeverEnding(t *testing.T) {
	model, err := resolve.Source{}.Parse("test.savant", stuck)
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"prob(walk.turns > 20)", "mean(grind.turns)"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []eval.Options{{}, {Float: true}, {Samples: 4000, Seed: 1}} {
		machine := eval.New(program, options)
		result, err := machine.Eval(t.Context(), 0)
		if err != nil || len(result.Unending) != 1 || math.Abs(result.Unending[0].Chance.Float64()-0.2) > 0.02 {
			t.Fatalf("%+v: got %v (%v), want a chance of 20%%", options, result.Unending, err)
		}
		if result, err = machine.Eval(t.Context(), 1); err != nil || result.Unending != nil {
			t.Errorf("got %v (%v) for a process that always ends", result.Unending, err)
		}
	}
}

// The least n with 1 - (499/500)^n >= 0.9 is ceil(ln(0.1) / ln(0.998)).
func TestAQuantileMayLieBeyondTheLimitOnDepth(t *testing.T) {
	for _, float := range []bool{false, true} {
		options := eval.Options{Float: float}
		options.Limits.Depth = 300
		if got := answers(t, stuck, options, "quantile(grind.turns, 90%)")[0]; got.String() != "1151" {
			t.Errorf("got %v, want 1151", got)
		}
	}
}

func TestABranchOnAFiniteTotalIsDecided(t *testing.T) {
	model, err := resolve.Source{}.Parse("test.savant", "process w { state gold = 0; until turns == 2; turn { gold += d2 } }")
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"if w.gold mod 2 == 0 then w.turns else 0"}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.New(program, eval.Options{}).Eval(t.Context(), 0)
	if err != nil || result.Dist.Len() != 2 || result.Dist.Value(1).String() != "2" || result.Dist.Probability(1).String() != "1/2" {
		t.Errorf("got %v (%v), want 0 or 2, half each", result.Dist, err)
	}
}

func TestAThresholdMayBeLargerThanAnyFloat(t *testing.T) {
	const idle = `process idle { state gold = 0; state rich = 0; until turns == 5
turn { gold += 10^400 * d2; if gold >= 5 * 10^400 then rich = 1 } }`
	if got := answers(t, idle, eval.Options{}, "mean(idle.rich)")[0]; got.String() != "1" {
		t.Errorf("got %v, want 1", got)
	}
}

// A risk is worth 3/2 units and a safe turn 1, and there are two turns on average.
func TestRewardsBeyondTheRangeOfFloatsAreStillRight(t *testing.T) {
	for _, unit := range []string{"10^400", "1 / 10^400"} {
		text := "unit = " + unit + `
process game { state gold = 0; state points = 0; state out = false; until out
turn { choose risk in [false, true]; won = if risk then d4 - 1 else 1; gold += unit * won; points += won; out = chance(1/2) }
maximize OBJECTIVE }`
		for objective, question := range map[string]string{"gold": "mean(game.gold) / unit", "points * unit": "mean(game.points)"} {
			got := answers(t, strings.Replace(text, "OBJECTIVE", objective, 1), eval.Options{Float: true}, question)[0]
			if math.Abs(got.Float64()-3) > 1e-12 {
				t.Errorf("with the unit %s, %s is %v, want 3", unit, question, got)
			}
		}
	}
}

func TestAPlayIsToldToItsEndWhateverIsAskedOfIt(t *testing.T) {
	model, err := resolve.Source{}.Parse("test.savant", "process w { state x = 0; until x == 9; turn { x += 1 } }")
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"w.turns <= 2"}})
	if err != nil {
		t.Fatal(err)
	}
	play, err := eval.New(program, eval.Options{}).Play(t.Context(), 0, 1)
	if err != nil || len(play.Stories[0].Turns) != 10 {
		t.Errorf("got %+v (%v), want the start and nine turns", play, err)
	}
}

func TestABranchOnATotalAndAComputedThresholdIsDecided(t *testing.T) {
	model, err := resolve.Source{}.Parse("test.savant", "process w { state gold = 0; until turns in [1, 3]; turn { if d2 == 2 then gold += 4 } }")
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"{ price = 0; for i in 1..2 { price += 3 * i }; if w.gold <= price then 5 else 1 }"}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.New(program, eval.Options{}).Eval(t.Context(), 0)
	if err != nil || result.Accuracy != num.Exact || result.Dist.Len() != 1 || result.Dist.Value(0).String() != "5" {
		t.Errorf("got %v (%v), want 5", result, err)
	}
}
