package optimum

// Finding the candidates of a group that nothing stands for.

import (
	"encoding/binary"
	"slices"

	"github.com/savant/savant/internal/query/optimum/formula"
)

type sieveLimits struct{ candidates, items, comparisons int }

// sieve keeps the candidates that nothing stands for.
type sieve struct {
	*group
	classes     map[string]*class
	count       int
	comparisons int
}

// class holds the candidates that agree on every total that may move a result either way.
type class struct {
	candidates []int32
	merits     []float64 // the other totals of each, turned so that more is better
}

// sift fills in a group from the pairs of the items of two others. It reports whether that stayed within the limits.
func (s *search) sift(g, left, right *group, limits sieveLimits) bool {
	count := len(left.items) * len(right.items)
	if count > limits.candidates {
		return false
	}
	var present []int
	for total := range s.totals {
		if left.columns[total] != nil || right.columns[total] != nil {
			present = append(present, total)
		}
	}
	own := make([]float64, len(s.totals))
	load := func(candidate int) {
		i, j := candidate/len(right.items), candidate%len(right.items)
		for _, total := range present {
			own[total] = left.contribution(total, i) + right.contribution(total, j)
		}
	}

	g.firstChild, g.nextSibling = make([]int32, count), make([]int32, count)
	rules := s.rulesFor(g)
	kept := sieve{group: g, classes: map[string]*class{}}
	var merits []float64
	var key []byte
	for candidate := range count {
		load(candidate)
		mayHold, isSettled := s.meetsRules(rules, own)
		if !mayHold {
			continue
		}
		merits, key = merits[:0], key[:0]
		for _, total := range present {
			switch rules.trends[total] {
			case formula.Rises:
				merits = append(merits, own[total])
			case formula.Falls:
				merits = append(merits, -own[total])
			case formula.Rises | formula.Falls:
				key = floatsKey(key, own[total:total+1])
			}
		}
		if !isSettled {
			key = binary.AppendUvarint(key, uint64(candidate)) // a class of its own
		}
		before := kept.comparisons
		kept.add(int32(candidate), key, merits)
		s.meter.Spend(5 + (kept.comparisons-before)/2)
		if kept.comparisons > limits.comparisons || kept.count > 2*limits.items && g.left != nil {
			return false
		}
	}

	for _, c := range kept.classes {
		g.items = append(g.items, c.candidates...)
	}
	slices.Sort(g.items)
	g.columns = make([][]float64, len(s.totals))
	for _, candidate := range g.items {
		load(int(candidate))
		for _, total := range present {
			g.columns[total] = append(g.columns[total], own[total])
		}
	}
	return g.left == nil || kept.count <= limits.items
}

func (g *group) contribution(total, item int) float64 {
	if g.columns[total] == nil {
		return 0
	}
	return g.columns[total][item]
}

func (v *sieve) add(candidate int32, key []byte, merits []float64) {
	c := v.classes[string(key)]
	if c == nil {
		c = &class{}
		v.classes[string(key)] = c
	}
	width := len(merits)
	// The latest are the likeliest to dominate, as candidates that come together have one half in common.
	for i := len(c.candidates) - 1; i >= 0; i-- {
		v.comparisons++
		known := c.merits[i*width : (i+1)*width]
		if dominates(known, merits) {
			v.adopt(c.candidates[i], candidate)
			c.swap(i, len(c.candidates)-1, width)
			return
		}
		if dominates(merits, known) {
			v.adopt(candidate, c.candidates[i])
			last := len(c.candidates) - 1
			c.swap(i, last, width)
			c.candidates, c.merits = c.candidates[:last], c.merits[:last*width]
			v.count--
		}
	}
	c.candidates, c.merits = append(c.candidates, candidate), append(c.merits, merits...)
	v.count++
}

func (c *class) swap(i, j, width int) {
	c.candidates[i], c.candidates[j] = c.candidates[j], c.candidates[i]
	for k := range width {
		c.merits[i*width+k], c.merits[j*width+k] = c.merits[j*width+k], c.merits[i*width+k]
	}
}

func dominates(a, b []float64) bool {
	for i, x := range a {
		if x < b[i] {
			return false
		}
	}
	return true
}

func (g *group) adopt(parent, child int32) {
	g.firstChild[parent], g.nextSibling[child] = child+1, g.firstChild[parent]
}
