package models_test

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/models"
)

// The best plans are found again here by trying every option, in code that shares nothing with the models.

func expectClose(t *testing.T, model string, settings []string, result string, want float64) {
	t.Helper()
	if got := float(t, ask(t, load(t, model), settings, result)[0]); math.Abs(got-want) > 1e-9 {
		t.Errorf("with %v, %s = %v, want %v", settings, result, got, want)
	}
}

// memo caches a recursive function.
func memo[K comparable](f func(self func(K) float64, key K) float64) func(K) float64 {
	known := map[K]float64{}
	var self func(K) float64
	self = func(key K) float64 {
		if _, ok := known[key]; !ok {
			known[key] = f(self, key)
		}
		return known[key]
	}
	return self
}

// odds holds the chance of each whole number from 0 up.
type odds []float64

func (o odds) mean(f func(int) float64) (total float64) {
	for outcome, p := range o {
		if p > 0 {
			total += p * f(outcome)
		}
	}
	return total
}

// averageOfThree is the game's roll of base + Avg(n, 3).
func averageOfThree(base, n int) odds {
	o := make(odds, base+n)
	for a := range n {
		for b := range n + 1 {
			for c := range n + 1 {
				o[base+(a+b+c)/3] += 1 / float64(n*(n+1)*(n+1))
			}
		}
	}
	return o
}

type dwarf struct {
	hp, charges, spareMP, prayers, fightsLeft int
	inFight                                   bool
}

// bestSurvival is for an XL 2 dwarf with 22 HP, against a d12 that always hits and dies one turn in two.
// A prayer never fails. Waiting on a failed recharge or a shaved blow is solved as a geometric series.
func bestSurvival(start dwarf, killReward, prayer odds) float64 {
	const maxHP, rechargeFailure = 22, 311402.0 / 1020100
	wand, recharge := averageOfThree(10, 28), averageOfThree(1, 7)
	wound := make(odds, 12)
	for roll := 1; roll <= 12; roll++ {
		for shave := 1; shave <= 2; shave++ {
			wound[max(0, roll-shave)] += 1.0 / 24
		}
	}
	return memo(func(best func(dwarf) float64, d dwarf) float64 {
		if d.hp <= 0 || d.fightsLeft == 0 {
			return count(d.hp > 0)
		}
		// endTurn counts a return to d as 0, for the caller to divide out.
		endTurn := func(next dwarf, healed int) float64 {
			next.hp = min(maxHP, next.hp+healed)
			blow := odds{1}
			if next.inFight {
				blow = wound
			}
			return blow.mean(func(lost int) float64 {
				after := next
				if after.hp -= lost; after == d {
					return 0
				}
				return best(after)
			})
		}
		heal := func(next dwarf, amount odds) float64 {
			return amount.mean(func(healed int) float64 { return endTurn(next, healed) })
		}
		killed, missed, zapped, prayed := d, d, d, d
		killed.fightsLeft, killed.inFight, missed.inFight = d.fightsLeft-1, false, true
		zapped.charges--
		prayed.prayers--

		survival := (heal(killed, killReward) + endTurn(missed, 0)) / 2 / (1 - count(d.inFight)*wound[0]/2)
		if d.charges > 0 {
			survival = max(survival, heal(zapped, wand))
		}
		if d.prayers > 0 {
			survival = max(survival, heal(prayed, prayer))
		}
		if d.spareMP > 0 {
			worked := recharge.mean(func(gain int) float64 {
				next := d
				next.spareMP, next.charges = d.spareMP-1, min(9, d.charges+gain)
				return endTurn(next, 0)
			})
			unchanged := rechargeFailure
			if d.inFight {
				unchanged *= wound[0]
			}
			survival = max(survival, ((1-rechargeFailure)*worked+rechargeFailure*endTurn(d, 0))/(1-unchanged))
		}
		return survival
	})(start)
}

func TestDwarfsRunAgreesWithBruteForce(t *testing.T) {
	common := []string{
		"xl=2", "fighting=0", "hp=9", "fights=3", "kill_chance=0.5", "monster_hit_chance=1", "monster_damage=12",
		"piety=60", "hit_dice=2", "invocations=6",
	}
	nothing := odds{1}
	makhleb := odds{0.5, 0, 0.25, 0.25}
	lesserHealing := odds{4: 1.0 / 16, 2.0 / 16, 3.0 / 16, 4.0 / 16, 3.0 / 16, 2.0 / 16, 1.0 / 16}
	cases := []struct {
		settings           []string
		start              dwarf
		killReward, prayer odds
	}{
		{[]string{"charges=0", "spare_mp=1"}, dwarf{spareMP: 1}, nothing, nil},
		{[]string{"charges=1", "spare_mp=0", "god=Makhleb"}, dwarf{charges: 1}, makhleb, nil},
		{[]string{"charges=1", "spare_mp=0", "god=Elyvilon", "prayers=2"}, dwarf{charges: 1, prayers: 2}, nothing, lesserHealing},
	}
	for _, c := range cases {
		c.start.hp, c.start.fightsLeft = 9, 3
		want := bestSurvival(c.start, c.killReward, c.prayer)
		expectClose(t, "crawl/deep-dwarf", append(c.settings, common...), "survival", want)
	}
}

// collection is a skill level, what is left of the two limited kinds in testdata/fodder.csv, and the money left.
type collection struct{ skill, commons, ultras, purse int }

// everyTray calls f with each way to feed up to three cards to a Rare EX, for a fee of 1.
func everyTray(c collection, f func(chance float64, price int, failed, passed collection)) {
	for rares := 0; rares <= 3; rares++ {
		for commons := 0; commons <= min(c.commons, 3-rares); commons++ {
			for ultras := 0; ultras <= min(c.ultras, 3-rares-commons); ultras++ {
				if rares+commons+ultras == 0 {
					continue
				}
				percent := float64(60*rares+30*commons+100*ultras) / float64(c.skill+1)
				failed := collection{c.skill, c.commons - commons, c.ultras - ultras, c.purse}
				passed := failed
				passed.skill++
				f(min(1, percent/100), 1+5*rares+commons+4*ultras, failed, passed)
			}
		}
	}
}

func TestFodderPlansAgreeWithBruteForce(t *testing.T) {
	const goal = 4
	cheapest := memo(func(best func(collection) float64, c collection) float64 {
		if c.skill == goal {
			return 0
		}
		least := math.Inf(1)
		everyTray(c, func(p float64, price int, failed, passed collection) {
			if failed == c {
				least = min(least, float64(price)/p+best(passed))
			} else {
				least = min(least, float64(price)+p*best(passed)+(1-p)*best(failed))
			}
		})
		return least
	})
	likeliest := memo(func(best func(collection) float64, c collection) float64 {
		if c.skill == goal {
			return 1
		}
		most := 0.0
		everyTray(c, func(p float64, price int, failed, passed collection) {
			failed.purse -= price
			if passed.purse -= price; passed.purse >= 0 {
				most = max(most, p*best(passed)+(1-p)*best(failed))
			}
		})
		return most
	})
	settings := []string{"Fodder=testdata/fodder.csv", "enhancee_rarity=4", "goal_level=4", "max_cards=3", "fee=1", "budget=40"}
	start := collection{skill: 1, commons: 4, ultras: 2, purse: 40}
	expectClose(t, "cryptids/skilling", settings, "plan_cost", cheapest(start))
	expectClose(t, "cryptids/skilling", settings, "budget_chance", likeliest(start))
}

// A Rare gives an Ultra Rare 20% at level 1, so five are a sure thing and three are best fed together.
func TestAStockColumnMayHoldNumbersWordsOrBlanks(t *testing.T) {
	for stock, finishChance := range map[string]float64{"3": 0.6, "0": 0, "": 1, "unlimited": 1} {
		files := fstest.MapFS{"mine.csv": {Data: []byte("Name,Rarity,Level,Price,Stock\nRare,3,1,2," + stock + "\n")}}
		model, err := resolve.Source{Files: files, Builtins: models.FS}.Load("cryptids/skilling")
		if err != nil {
			t.Fatal(err)
		}
		if got := float(t, ask(t, model, []string{"Fodder=mine.csv", "goal_level=2"}, "finish_chance")[0]); got != finishChance {
			t.Errorf("with a stock of %q the chance to finish is %v, want %v", stock, got, finishChance)
		}
	}
}
