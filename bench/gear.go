//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/savant/savant"
)

// The shield and the weapon come last.
var gearSlots = []string{"head", "cape", "neck", "ammo", "body", "legs", "hands", "feet", "ring", "shield", "weapon"}

const gearBudget = 2_000_000

type gearItem struct {
	aim, power, speed, price int
	twoHanded                bool
}

func gearProblem(random *rand.Rand, perSlot int) buildProblem {
	var csv strings.Builder
	csv.WriteString("key,slot,aim,power,speed,two,price\nno shield,shield,0,0,0,false,0\n")
	slots := make([][]gearItem, len(gearSlots))
	slots[len(slots)-2] = []gearItem{{}}
	for i, slot := range gearSlots {
		for n := range perSlot {
			grade := random.Float64()
			item := gearItem{aim: random.IntN(8+int(25*grade)) - 7, power: random.IntN(3+int(12*grade)) - 2, price: int(100 * math.Pow(1e5, grade*(0.8+0.2*random.Float64())))}
			if slot == "weapon" {
				item.speed, item.twoHanded = 4+random.IntN(4), random.IntN(3) == 0
				item.aim, item.power = 5*item.aim, 2*item.speed*item.power
			}
			slots[i] = append(slots[i], item)
			fmt.Fprintf(&csv, "%s %d,%s,%d,%d,%d,%v,%d\n", slot, n, slot, item.aim, item.power, item.speed, item.twoHanded, item.price)
		}
	}
	search := savant.Search{Condition: fmt.Sprintf("cost <= %d and legal", gearBudget), Maximize: "dps"}
	return buildProblem{"gear", csv.String(), search, func() float64 { return bestGear(slots) }}
}

// cheapest holds the least price of each pair of totals, aim and power.
type cheapest map[[2]int]int

func (c cheapest) with(items []gearItem) cheapest {
	alone, both := cheapest{}, cheapest{}
	for _, item := range items {
		alone.offer([2]int{item.aim, item.power}, item.price)
	}
	for totals, price := range c {
		for more, extra := range alone {
			both.offer([2]int{totals[0] + more[0], totals[1] + more[1]}, price+extra)
		}
	}
	return both
}

func (c cheapest) offer(totals [2]int, price int) {
	if known, isKnown := c[totals]; price <= gearBudget && (!isKnown || price < known) {
		c[totals] = price
	}
}

// bestGear finds the cheapest way to each pair of totals, slot by slot, and tries each weapon on those.
func bestGear(slots [][]gearItem) (best float64) {
	armour := cheapest{{}: 0}
	for _, items := range slots[:len(slots)-2] {
		armour = armour.with(items)
	}
	byHands := map[bool]cheapest{true: armour, false: armour.with(slots[len(slots)-2])}
	for _, weapon := range slots[len(slots)-1] {
		for totals, price := range byHands[weapon.twoHanded] {
			if price+weapon.price <= gearBudget {
				best = max(best, damagePerSecond(totals[0]+weapon.aim, totals[1]+weapon.power, weapon.speed))
			}
		}
	}
	return best
}

func damagePerSecond(aim, power, speed int) float64 {
	roll, hit := float64(149*(aim+64)), math.Floor(float64(156*(power+64)+320)/640)
	if roll <= 0 || hit < 0 {
		return 0
	}
	accuracy := roll / (2 * 12097)
	if roll > 12096 {
		accuracy = 1 - 12098/(2*(roll+1))
	}
	return accuracy * (hit/2 + 1/(hit+1)) / (float64(speed) * 0.6)
}
