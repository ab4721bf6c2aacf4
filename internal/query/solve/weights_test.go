package solve

import (
	"fmt"
	"strings"
	"testing"
)

func TestWeights(t *testing.T) {
	model := load(t, `
input strength: 1..99 = 9
input luck: 0%..100% step 5% = 10%
input gold: integer = 5
input hoard: 0..10^12 = 0
input armour: 0..50 = 30
input size: [8, 2, 4] = 2
input blessed: bool
bonus = floor(strength / 4)
process fight { state foe = 3; until foe <= 0; turn { if chance(bonus / 30) then foe -= 1 } }`)
	for _, c := range []struct {
		result, unknowns string
		by               Ranking
		want             string // each input, its step and its gain
	}{
		{"bonus + 10 * luck + min(armour, 30)", "", Ranking{}, "luck 1/20 1/2, strength 3 1, armour none 0"},
		{"bonus + 10 * luck", "", Ranking{Cost: "strength + 1000 * luck"}, "strength 3 1, luck 1/20 1/2"},
		{"bonus + blessed / 10", "", Ranking{Cost: "strength"}, "blessed 1 1/10, strength 3 1"},
		{"floor(gold / 70000) + floor(hoard / 10^11)", "", Ranking{}, "gold 69995 1, hoard 100000000000 1"},
		{"(armour == 41) - size", "", Ranking{}, "armour 11 1, size 2 -2"},
		{"armour - size", "", Ranking{LowerIsBetter: true}, "size 2 -2, armour 1 1"},
		{"mean(fight.turns)", "", Ranking{}, "strength 3 -15"}, // the mean is 90 / bonus
		{"floor(bonus / 5)", "bonus;luck", Ranking{}, "bonus 3 1, luck none 0"},
		{"bonus", "strength=1..99 step 10", Ranking{}, "strength 12 3"},
	} {
		all, err := Weigh(t.Context(), model, ask(c.result, strings.FieldsFunc(c.unknowns, func(r rune) bool { return r == ';' })...), c.by)
		if err != nil {
			t.Errorf("%s: %v", c.result, err)
			continue
		}
		var lines []string
		for _, w := range all.JSON().Weights {
			if w.Step == nil {
				w.Step = new("none")
			}
			lines = append(lines, fmt.Sprint(w.Input, " ", *w.Step, " ", w.Gain))
		}
		if got := strings.Join(lines, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.result, got, c.want)
		}
	}
}

func TestWeightsAreRankedExactly(t *testing.T) {
	model := load(t, "input a: 0..9 = 1\ninput b: 0..9 = 1")
	for _, c := range []struct{ result, cost string }{{"a + (1 + 1/10^30) * b", ""}, {"a + 2 * b", "0 * (a + b)"}} {
		weights, err := Weigh(t.Context(), model, ask(c.result), Ranking{Cost: c.cost})
		if err != nil || weights.Weights[0].Axis.Name != "b" {
			t.Errorf("%+v: got %+v, %v; want b first", c, weights, err)
		}
	}
}
