package markov

// An exact chance of ending after 20,000 turns has tens of thousands of digits, and so
// has that of each turn before it. Where only thresholds matter, the values
// between two of those are therefore added up as they come, into one outcome.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// lump is the values of a counter that lie between two thresholds.
type lump struct {
	first       num.Num // the distance that stands for them all
	least, most num.Num
}

// lumpAt returns the lump that takes in a distance, or nil if that is reported by itself.
func (c *counter) lumpAt(distance num.Num) *lump {
	if !c.Lumped {
		return nil
	}
	x := c.value(distance)
	gap, isThreshold := slices.BinarySearchFunc(c.Past, x, num.Num.Cmp)
	if isThreshold {
		return nil
	}
	if c.lumps == nil {
		c.lumps = make([]*lump, len(c.Past)+1)
	}
	if c.lumps[gap] == nil {
		c.lumps[gap] = &lump{distance, x, x}
	}
	l := c.lumps[gap]
	l.least, l.most = l.least.Min(x), l.most.Max(x)
	return l
}

// reported returns the value that an outcome has for a distance.
func (c *counter) reported(distance num.Num) num.Num {
	if l := c.lumpAt(distance); l != nil && l.least.Cmp(l.most) != 0 {
		return num.FromTail(num.Tail{Lo: l.least, Hi: l.most, HasLo: true, HasHi: true})
	}
	return c.value(distance)
}

// reportedAs numbers the distances that the endings of a layer are filed under. Those of counters that were not asked for do not count.
func (f *flow[T]) reportedAs(distances []value.Value) int {
	tuple := slices.Clone(distances[f.firstAsked():])
	for i := range tuple {
		if distance, listed := tuple[i].Num(); listed {
			if l := f.counters[f.firstAsked()+i].lumpAt(distance); l != nil {
				tuple[i] = value.Number(l.first)
			}
		}
	}
	id, _ := f.reports.Add(tuple)
	return id
}

func (f *flow[T]) firstAsked() int { return len(f.counters) - len(f.query.Asks) }
