package sweep

import (
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// longestAxis keeps the lengths of runs, and their sums, far from overflow.
const longestAxis = 1 << 50

const longestListed = 1 << 12

// Axis is a name and the values that it takes in turn. A long range is not spelled out, so it may be very long.
type Axis struct {
	Name   string
	domain *ir.Domain // nil for a definition, which may take any value
	runs   []run
	even   bool // it has a run of evenly spaced numbers
}

// run is a stretch of an axis.
type run struct {
	end int // the axis's length up to and with this run
	at  func(i int) value.Value
}

// AxisOf returns an axis of values that its input, if it is one, has admitted.
func AxisOf(name string, values []value.Value) *Axis {
	return &Axis{Name: name, runs: []run{{len(values), func(i int) value.Value { return values[i] }}}}
}

// Len returns the number of values.
func (a *Axis) Len() int {
	if len(a.runs) == 0 {
		return 0
	}
	return a.runs[len(a.runs)-1].end
}

// At returns the i-th value, counting from 0.
func (a *Axis) At(i int) value.Value {
	if i < a.runs[0].end {
		return a.runs[0].at(i)
	}
	r := sort.Search(len(a.runs), func(r int) bool { return i < a.runs[r].end })
	return a.runs[r].at(i - a.runs[r-1].end)
}

// Key returns the cell for one of its values.
func (a *Axis) Key(v value.Value, audience write.Audience) write.Cell {
	return report.InputKey(a.domain, v, audience)
}

// Continues reports whether the i-th value is a number that follows on from the one before it, in one range or list.
func (a *Axis) Continues(i int) bool {
	return i > 0 && a.At(i).Kind() == value.KindNumber && !slices.ContainsFunc(a.runs, func(r run) bool { return r.end == i })
}

// IsEven reports whether the values are evenly spaced numbers.
func (a *Axis) IsEven() bool { return a.even && len(a.runs) == 1 }

// add appends a run. A short one is worked out now, as a sweep may go through it many times.
func (a *Axis) add(count int, at func(i int) value.Value) {
	if count <= longestListed {
		values := make([]value.Value, count)
		for i := range values {
			values[i] = at(i)
		}
		at = func(i int) value.Value { return values[i] }
	}
	a.runs = append(a.runs, run{a.Len() + count, at})
}
