package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/prob/markov"
)

// decision is one `choose`, as rules. The first rule that fits a state gives its choice.
type decision struct {
	name      string
	line      int
	variables []string // those that the choice depends on
	rules     []rule
}

// rule is the choice for some states.
type rule struct {
	when      []condition // one for each variable
	otherwise bool        // it stands for all the states that no rule above it fits
	choice    value.Value
	states    int
	nextBest  []value.Value
	// shortOn is the first objective on which a next best choice falls short, as in markov.RunnerUp.
	shortOn             int
	leastLoss, mostLoss num.Num
}

// condition limits one variable to a range, or to some values. With no values it allows any.
type condition struct {
	values  []value.Value
	isRange bool
}

// column is one variable of the states, or one part of a list or a record.
type column struct {
	name     string
	variable string        // that it is, or is a part of
	values   []value.Value // by case
	sorted   []value.Value // each once
	// isLength marks the length of a list whose items have columns, where a missing item is filled in.
	isLength bool
}

const (
	// A longer list is not split into a column for each item.
	mostParts = 12
	// In a longer table, the choice with the most rules becomes "otherwise".
	mostPlainRules = 12
)

// condense merges a decision's states into rules. Explicit rules have no "any" and no "otherwise", and limit
// each variable that the `choose` names, so that they do not stretch to states in which their choice is not allowed.
func condense(m *budget.Meter, d *process.Decision, explicit bool) decision {
	var columns []*column
	for i, name := range d.Names {
		c := &column{name: name, variable: name}
		for _, each := range d.Cases {
			c.values = append(c.values, each.State[i].Label())
		}
		columns = append(columns, c.parts()...)
	}
	choices := &column{}
	for _, each := range d.Cases {
		choices.values = append(choices.values, each.Choice.Label())
	}
	g, cells := newGrid(m, columns, choices)
	boxes := g.boxes(slices.Clone(cells))
	boxes, members := g.members(g.chop(boxes), cells)
	hasOtherwise := false
	if !explicit {
		boxes, members, hasOtherwise = shorten(boxes, members)
	}
	named := strings.FieldsFunc(d.Choose.Span.Source(), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })

	line, _ := d.Choose.Span.Position()
	out := decision{name: d.Choose.Var.Name, line: line, rules: make([]rule, len(boxes))}
	for i, b := range boxes {
		out.rules[i] = rule{choice: choices.sorted[b.choice], states: len(members[i]), otherwise: hasOtherwise && i == len(boxes)-1}
		out.rules[i].rate(d, members[i])
	}
	for v, c := range columns {
		decides := slices.ContainsFunc(boxes, func(b box) bool { return b.ranks[v] != nil })
		restricts := explicit && len(c.sorted) > 1 && slices.Contains(named, c.variable)
		if !decides && !restricts {
			continue
		}
		out.variables = append(out.variables, c.name)
		for i, b := range boxes {
			var when condition
			if b.ranks[v] != nil || explicit {
				when = c.limit(members[i], g.ordered[v])
			}
			out.rules[i].when = append(out.rules[i].when, when)
		}
	}
	return out
}

// parts splits a variable that always holds a short list, or a record, into a column for each item.
func (c *column) parts() (parts []*column) {
	longest := slices.MaxFunc(c.values, func(a, b value.Value) int { return len(a.Items()) - len(b.Items()) })
	differs := func(v value.Value) bool {
		return v.Kind() != longest.Kind() || v.Shape() != nil && !slices.Equal(v.Shape().Names, longest.Shape().Names)
	}
	n := len(longest.Items())
	if n == 0 || n > mostParts || slices.ContainsFunc(c.values, differs) {
		return []*column{c}
	}
	if slices.ContainsFunc(c.values, func(v value.Value) bool { return len(v.Items()) < n }) {
		parts = append(parts, c.part("len("+c.name+")", func(items []value.Value) value.Value { return value.Int(int64(len(items))) }))
		parts[0].isLength = true
	}
	for i, filler := range longest.Items() {
		name := fmt.Sprintf("%s[%d]", c.name, i+1)
		if longest.Shape() != nil {
			name = c.name + "." + longest.Shape().Names[i]
		}
		parts = append(parts, c.part(name, func(items []value.Value) value.Value {
			if i < len(items) {
				return items[i].Label()
			}
			return filler.Label()
		}).parts()...)
	}
	return parts
}

func (c *column) part(name string, of func(items []value.Value) value.Value) *column {
	part := &column{name: name, variable: c.variable}
	for _, v := range c.values {
		part.values = append(part.values, of(v.Items()))
	}
	return part
}

// ranks sorts the column's values, and returns the place of each case's among them.
func (c *column) ranks() []int32 {
	table, ranks := value.NewTable(1), make([]int32, len(c.values))
	for i, v := range c.values {
		if _, isNew := table.Add(c.values[i : i+1]); isNew {
			c.sorted = append(c.sorted, v)
		}
	}
	slices.SortFunc(c.sorted, value.Cmp)
	for i, v := range c.values {
		rank, _ := slices.BinarySearchFunc(c.sorted, v, value.Cmp)
		ranks[i] = int32(rank)
	}
	return ranks
}

func newGrid(m *budget.Meter, columns []*column, choices *column) (*grid, []cell) {
	g, cells := &grid{meter: m}, make([]cell, len(choices.values))
	room := make([]int32, len(cells)*len(columns))
	for i, choice := range choices.ranks() {
		cells[i] = cell{room[i*len(columns):][:len(columns)], choice}
	}
	for v, c := range columns {
		m.Spend(10 * len(cells))
		for i, rank := range c.ranks() {
			cells[i].ranks[v] = rank
		}
		g.apart = append(g.apart, c.isLength)
		g.sizes = append(g.sizes, int32(len(c.sorted)))
		g.ordered = append(g.ordered, c.sorted[len(c.sorted)-1].Kind() == value.KindNumber)
	}
	return g, cells
}

// members returns the boxes that hold any cells, and those cells. Neighbouring cells tend to share a box.
func (g *grid) members(boxes []box, cells []cell) (filled []box, theirs [][]int) {
	members, at := make([][]int, len(boxes)), 0
	for i, c := range cells {
		for !g.contains(boxes[at], c) {
			g.meter.Spend(1)
			at = (at + 1) % len(boxes)
		}
		members[at] = append(members[at], i)
	}
	for i, b := range boxes {
		if members[i] != nil {
			filled = append(filled, b)
			theirs = append(theirs, members[i])
		}
	}
	return filled, theirs
}

// shorten replaces the boxes of the commonest choice in a long table by one that allows anything.
func shorten(boxes []box, members [][]int) (kept []box, keptMembers [][]int, shortened bool) {
	counts, commonest := map[int32]int{}, boxes[0].choice
	for _, b := range boxes {
		counts[b.choice]++
		if counts[b.choice] > counts[commonest] {
			commonest = b.choice
		}
	}
	if len(boxes) <= mostPlainRules || counts[commonest] == 1 {
		return boxes, members, false
	}
	var rest []int
	for i, b := range boxes {
		if b.choice == commonest {
			rest = append(rest, members[i]...)
		} else {
			kept = append(kept, b)
			keptMembers = append(keptMembers, members[i])
		}
	}
	return append(kept, box{make([][]int32, len(boxes[0].ranks)), commonest}), append(keptMembers, rest), true
}

// limit returns the narrowest condition that the given cases all meet.
func (c *column) limit(cases []int, isRange bool) condition {
	values := make([]value.Value, len(cases))
	for i, at := range cases {
		values[i] = c.values[at]
	}
	if isRange {
		return condition{[]value.Value{slices.MinFunc(values, value.Cmp), slices.MaxFunc(values, value.Cmp)}, true}
	}
	slices.SortFunc(values, value.Cmp)
	return condition{values: slices.CompactFunc(values, value.Same)}
}

// rate says what the next best choices are in the rule's states, and what they lose.
func (r *rule) rate(d *process.Decision, cases []int) {
	var short []process.Case
	r.shortOn = markov.MayNeverEnd
	for _, at := range cases {
		c := d.Cases[at]
		if c.Option < 0 {
			continue
		}
		if !slices.ContainsFunc(r.nextBest, func(v value.Value) bool { return value.Same(v, c.NextBest.Label()) }) {
			r.nextBest = append(r.nextBest, c.NextBest.Label())
		}
		if c.Objective != markov.MayNeverEnd {
			short = append(short, c)
		}
	}
	slices.SortFunc(r.nextBest, value.Cmp)
	if len(short) == 0 {
		return
	}
	// Of two choices, the one that loses more falls short on an earlier objective, or further on the same.
	byLoss := func(a, b process.Case) int {
		return cmp.Or(cmp.Compare(uint(b.Objective), uint(a.Objective)), cmp.Compare(a.Loss, b.Loss))
	}
	least, most := slices.MinFunc(short, byLoss), slices.MaxFunc(short, byLoss)
	r.shortOn = most.Objective
	if r.shortOn < 0 {
		return
	}
	r.mostLoss = d.Loss(most)
	if least.Objective == most.Objective {
		r.leastLoss = d.Loss(least)
	}
}
