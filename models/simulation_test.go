package models_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/value"
)

// The fights without choices are played out here by code that shares nothing with the models.

type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool  { return d.Float64() < p }
func (d dice) between(lo, hi int) int { return lo + d.IntN(hi-lo+1) }

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func float(t *testing.T, v value.Value) float64 {
	t.Helper()
	number, ok := v.Num()
	if !ok {
		t.Fatalf("%v is not a number", v)
	}
	return number.Float64()
}

// compareWithPlay expects each result within four standard errors of the mean of that figure in play.
func compareWithPlay(t *testing.T, model string, settings, results []string, play func(dice) []float64) {
	t.Helper()
	const games = 200_000
	rolls := dice{rand.New(rand.NewPCG(1, 2))}
	sums, squares := make([]float64, len(results)), make([]float64, len(results))
	for range games {
		for i, figure := range play(rolls) {
			sums[i] += figure
			squares[i] += figure * figure
		}
	}
	for i, answer := range ask(t, load(t, model), settings, results...) {
		mean := sums[i] / games
		margin := 4 * math.Sqrt((squares[i]/games-mean*mean)/games)
		if got := float(t, answer); math.Abs(got-mean) > margin {
			t.Errorf("%s = %v, but play gives %v ± %v", results[i], got, mean, margin)
		}
	}
}

// playAngel fights at level 10, where her appendix has a cost of 10, a claw of 2-7 with 10 BTH and a heal of 2-6.
// It gives the win, the turns, her damage, her healing, the turns she stayed, and whether she left.
func playAngel(d dice, present bool) []float64 {
	const maxHP, cost, hitChance, paralysisChance = 30, 10, (100 + 10 - 40) / 100.0, 0.5 * 0.4
	hp, foe, sp := 21, 24, 8
	var turns, damage, healing, stayed int
	for ; hp > 0 && foe > 0; sp += 7 {
		turns++
		if d.chance(0.5) {
			foe -= d.between(6, 10)
		}
		paralysed := false
		switch {
		case !present:
		case foe <= 0 || sp < cost && turns == 1:
			stayed++
		case sp < cost:
			present = false
		default:
			stayed++
			sp -= cost
			if share := float64(hp) / maxHP; !d.chance(share) && share < 0.95 {
				gain := min(d.between(2, 6), maxHP-hp)
				hp, healing = hp+gain, healing+gain
			} else if d.chance(hitChance) {
				loss := min(2*d.between(2, 7), foe)
				foe, damage = foe-loss, damage+loss
			}
			paralysed = d.chance(paralysisChance)
		}
		if foe > 0 && !paralysed && d.chance(0.8) {
			hp -= d.between(6, 10)
		}
	}
	return []float64{count(foe <= 0), float64(turns), float64(damage), float64(healing), float64(stayed), count(!present)}
}

func TestAngelsFightAgreesWithPlay(t *testing.T) {
	settings := []string{
		"level=10", "max_hp=30", "health=0.7", "stat_damage=0", "sp=8", "sp_regen=7",
		"your_damage=8", "your_hit_chance=0.5", "monster_damage=8", "monster_hit_chance=0.8", "monster_hp=24",
		"earth_resistance=200", "monster_defence=40", "monster_dexterity=0", "monster_luck=0", "luck=0",
	}
	results := []string{
		"win_chance", "fight_turns", "fight_damage", "fight_healing", "turns_stayed", "leave_chance",
		"win_chance_alone", "fight_turns_alone",
	}
	compareWithPlay(t, "adventurequest/angel", settings, results, func(d dice) []float64 {
		return append(playAngel(d, true), playAngel(d, false)[:2]...)
	})
}

// playVolley shoots at evasion 20 with power 21, whose hit chances are in TestPortalProjectileHitChances.
// It gives the turns and the MP spent.
func playVolley(d dice, startingMP int) (turns, spent float64) {
	cast := func() int { return 3 + d.IntN(10) + d.IntN(4) }
	foe, mp, left := 20, startingMP, 0
	if mp >= 3 {
		mp, left = mp-3, cast()
	}
	for ; foe > 0; turns++ {
		if left <= 0 && mp >= 4 {
			if mp -= 3; d.chance(0.75) {
				left = cast()
			}
			continue
		}
		odds := 0.418151
		if left > 0 && mp > 0 {
			odds, mp = 0.473836, mp-1
		}
		if d.chance(odds) {
			foe -= d.between(1, 6)
		}
		left--
	}
	return turns, float64(startingMP - mp)
}

func TestPortalProjectileVolleyAgreesWithPlay(t *testing.T) {
	settings := []string{"evasion=20", "target_hp=20", "shot_damage=6", "mp=16", "miscast_chance=0.25"}
	results := []string{"turns_with", "mp_per_kill", "turns_without"}
	compareWithPlay(t, "crawl/portal-projectile", settings, results, func(d dice) []float64 {
		with, spent := playVolley(d, 16)
		without, _ := playVolley(d, 0)
		return []float64{with, spent, without}
	})
}
