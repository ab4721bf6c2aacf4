//go:build unix

package main

// The search by hand is branch and bound. Each slot's items form a tree of ever more alike groups;
// a group stands for the best of each stat in it, and the loosest group is split first.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/savant/savant"
)

const leastRecharge = 160

func artifactProblem(random *rand.Rand, perSlot int) buildProblem {
	sets := []string{"witch", "gladiator", "emblem", "wanderer", "noble"}
	rolls := [6]int{190, 58, 39, 78, 65} // the most that one roll adds to each stat
	var csv strings.Builder
	csv.WriteString("name,slot,set,atk,atk_pct,crit_rate,crit_damage,recharge,bonus\n")
	var slots [5][]stats
	for i, slot := range []string{"circlet", "goblet", "sands", "plume", "flower"} {
		for n := range perSlot {
			mains := [][]stats{{{2: 311}, {3: 622}, {1: 466}}, {{5: 466}, {1: 466}, {}}, {{1: 466}, {4: 518}, {}}, {{0: 3110}}, {{}}}[i]
			item, set := mains[random.IntN(len(mains))], random.IntN(len(sets))
			for range 3 + random.IntN(6) {
				stat := random.IntN(5)
				item[stat] += rolls[stat] * (70 + random.IntN(31)) / 100
			}
			if set < 3 {
				item[6+set] = 1
			}
			slots[i] = append(slots[i], item)
			fmt.Fprintf(&csv, "%s %d,%s,%s", slot, n, slot, sets[set])
			for _, tenths := range item[:6] {
				fmt.Fprintf(&csv, ",%d.%d", tenths/10, tenths%10)
			}
			csv.WriteString("\n")
		}
	}
	search := savant.Search{Condition: fmt.Sprint("recharge >= ", leastRecharge), Maximize: "damage"}
	return buildProblem{"artifacts", csv.String(), search, func() float64 { return bestArtifacts(slots) }}
}

// Tenths of atk, atk_pct, crit_rate, crit_damage, recharge and bonus; then pieces of witch, gladiator and emblem.
type stats [9]int

func (a stats) plus(b *stats) stats {
	for i := range a {
		a[i] += b[i]
	}
	return a
}

func when(c bool, x int) int {
	if c {
		return x
	}
	return 0
}

// artifactDamage is scaled by 10^10, and 0 without enough recharge. It rises with every stat.
func artifactDamage(s stats, need int) int {
	if 1000+s[4]+when(s[8] >= 2, 200) < need {
		return 0
	}
	attack := 9*(1000+s[1]+when(s[7] >= 2, 180)) + s[0]
	crit := 1000000 + min(1000, 50+s[2])*(500+s[3])
	return attack * crit * (1000 + s[5] + when(s[6] >= 2, 150) + when(s[6] >= 4, 225))
}

// itemTree is some items of one slot.
type itemTree struct {
	top    stats
	slack  float64
	halves [2]*itemTree
}

// worth is roughly what a unit of each stat adds to the damage. It only steers the splitting.
var worth = [9]float64{.00005, .00045, .0009, .00035, .0005, .0006, .06, .04, .05}

func grow(items []stats) *itemTree {
	g, widest, width := &itemTree{}, 0, 0.0
	for i := range worth {
		by := func(a, b stats) int { return a[i] - b[i] }
		g.top[i] = slices.MaxFunc(items, by)[i]
		spread := float64(g.top[i]-slices.MinFunc(items, by)[i]) * worth[i]
		if g.slack += spread; spread > width {
			widest, width = i, spread
		}
	}
	if width > 0 {
		slices.SortFunc(items, func(a, b stats) int { return a[widest] - b[widest] })
		middle := (items[0][widest] + g.top[widest]) / 2
		cut := slices.IndexFunc(items, func(s stats) bool { return s[widest] > middle })
		g.halves = [2]*itemTree{grow(items[cut:]), grow(items[:cut])}
	}
	return g
}

func bestArtifacts(slots [5][]stats) float64 {
	best := 0
	var search func(build [5]*itemTree)
	search = func(build [5]*itemTree) {
		var total stats
		loosest := 0
		for k, g := range build {
			total = total.plus(&g.top)
			if g.slack > build[loosest].slack {
				loosest = k
			}
		}
		most := artifactDamage(total, leastRecharge*10)
		if most <= best {
			return
		}
		if build[loosest].slack == 0 {
			best = most
			return
		}
		for _, half := range build[loosest].halves {
			build[loosest] = half
			search(build)
		}
	}
	var all [5]*itemTree
	for k := range all {
		all[k] = grow(slices.Clone(slots[k]))
	}
	search(all)
	return float64(best) / 1e10
}
