package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/prob/markov"
)

// decision is one `choose`, as rules. The first rule that fits a state gives its choice.
type decision struct {
	choose    *ir.Expr
	variables []string // those that the rules mention
	rules     []rule
	example   string // one of its states, as it would be typed
}

// rule is the choice for some states.
type rule struct {
	when      []condition     // one for each variable
	otherwise bool            // it stands for all the states that no rule above it fits
	mix       []process.Share // the likeliest first; just one unless the choice is made at random
	states    int
	nextBest  []value.Value
	shortfall // of those
}

// condition limits one variable to a range, or to some values. With no values it allows any.
type condition struct {
	values  []value.Value
	isRange bool
}

// ends returns the ends of a range. One that is missing is "".
func (c condition) ends(write func(value.Value) string) (from, to string) {
	lo, _ := c.values[0].Num()
	hi, _ := c.values[1].Num()
	if !lo.IsExact() && !lo.IsTail() || !hi.IsExact() && !hi.IsTail() {
		return write(c.values[0]), write(c.values[1])
	}
	if least, ok := lo.Lower(); ok {
		from = write(value.Number(least))
	}
	if most, ok := hi.Upper(); ok {
		to = write(value.Number(most))
	}
	return from, to
}

// column is one variable of the states, or one part of a list or a record.
type column struct {
	name     string
	variable int           // that it is, or is a part of
	path     []int         // to the part
	values   []value.Value // by case
	sorted   []value.Value // each once
	// isLength marks the length of a list whose items have columns, where a missing item is filled in.
	isLength bool
	isWhole  *bool // once it is known
}

const (
	// A longer list is not split into a column for each item.
	mostParts = 12
	// In a longer table, the choice with the most rules becomes "otherwise".
	mostPlainRules = 12
)

// condense merges a decision's states into rules, none of which fits a state that does not allow its choice.
func condense(m *budget.Meter, d *process.Decision, allows func([]value.Value, value.Value) bool) decision {
	r := referee{Decision: d, allows: allows}
	var example []string
	for i, name := range d.Names {
		c := &column{name: cmp.Or(name, nameOf(d.Variables[i])), variable: i}
		c.values = seqs.Map(d.Cases, func(each process.Case) value.Value { return each.State[i] })
		r.columns = append(r.columns, c.parts(d.States != nil)...)
		if name != "" && c.values[0].IsExact() {
			example = append(example, d.Variables[i].Name+"="+c.values[0].Label().Literal())
		}
	}
	g, cells := newGrid(m, r.columns, &column{values: seqs.Map(d.Cases, choiceOf)})
	var groups []group
	for _, merged := range r.shortened(g.groups(g.chop(g.boxes(slices.Clone(cells))), cells)) {
		groups = append(groups, r.narrowed(merged)...)
	}

	out := decision{choose: d.Choose, rules: make([]rule, len(groups)), example: strings.Join(example, ", ")}
	for i, each := range groups {
		out.rules[i] = rule{mix: mixOf(d.Cases[each.members[0]]), states: len(each.members), otherwise: each.otherwise}
		out.rules[i].rate(d, each.members)
	}
	for v, c := range r.columns {
		if !slices.ContainsFunc(groups, func(each group) bool { return each.isLimited[v] }) || r.isFixed(c) {
			continue
		}
		out.variables = append(out.variables, c.name)
		for i, each := range groups {
			var when condition
			if holders := r.holders(c, each.members); each.isLimited[v] && len(holders) > 0 {
				when = c.limit(holders)
			}
			out.rules[i].when = append(out.rules[i].when, when)
		}
	}
	return out
}

// holders returns those of some cases whose lists are long enough to have a column's item.
func (r referee) holders(c *column, cases []int) []int {
	return slices.DeleteFunc(slices.Clone(cases), func(at int) bool {
		_, has := c.partOf(r.Cases[at].State)
		return !has
	})
}

// partOf returns what a state has in a column, or false if that is an item which it lacks.
func (c *column) partOf(state []value.Value) (part value.Value, has bool) {
	part = state[c.variable]
	for _, i := range c.path {
		if i >= len(part.Items()) {
			return part, false
		}
		part = part.Items()[i]
	}
	if c.isLength {
		return value.Int(int64(len(part.Items()))), true
	}
	return part, true
}

// nameOf describes a variable that the text does not name: a loop's count, or the value of an expression.
func nameOf(v *ir.Var) string {
	text := syntax.OneLine(v.Span.Source())
	if words := strings.Fields(strings.ReplaceAll(text, ",", " ")); len(words) > 1 && words[0] == "for" {
		return words[1] + " number"
	}
	return text
}

// mixOf returns the options that a case takes, the likeliest first.
func mixOf(c process.Case) []process.Share {
	if len(c.Mix) < 2 {
		return []process.Share{{Option: c.Choice, Chance: num.Int(1)}}
	}
	return slices.SortedStableFunc(slices.Values(c.Mix), func(a, b process.Share) int { return b.Chance.Guess().Cmp(a.Chance.Guess()) })
}

// choiceOf returns what two cases must share to be in one rule: the option or the mix, and whether it is proved best.
func choiceOf(c process.Case) value.Value {
	if len(c.Mix) < 2 && c.Objective != markov.TooClose {
		return c.Choice.Label()
	}
	parts := []value.Value{value.Text(fmt.Sprint("short on ", c.Objective == markov.TooClose))}
	for _, share := range mixOf(c) {
		parts = append(parts, share.Option.Label(), value.Number(share.Chance))
	}
	return value.List(parts)
}

// parts splits a variable that always holds a short list, or a record, into a column for each item.
// A list's length has a column if it varies, or if other states are known, which show whether it can be left out.
func (c *column) parts(mayHideLength bool) (parts []*column) {
	longest := slices.MaxFunc(c.values, func(a, b value.Value) int { return len(a.Items()) - len(b.Items()) })
	differs := func(v value.Value) bool {
		return v.Label().Kind() != longest.Kind() || v.Shape() != nil && !slices.Equal(v.Shape().Names, longest.Shape().Names)
	}
	n := len(longest.Items())
	if n == 0 || n > mostParts || longest.Label().Kind() != longest.Kind() || slices.ContainsFunc(c.values, differs) {
		return []*column{c}
	}
	isShorter := func(v value.Value) bool { return len(v.Items()) < n }
	if mayHideLength && longest.Shape() == nil || slices.ContainsFunc(c.values, isShorter) {
		parts = append(parts, c.part("len("+c.name+")", func(items []value.Value) value.Value { return value.Int(int64(len(items))) }))
		parts[0].isLength, parts[0].path = true, c.path
	}
	for i, filler := range longest.Items() {
		name := fmt.Sprintf("%s[%d]", c.name, i+1)
		if longest.Shape() != nil {
			name = c.name + "." + longest.Shape().Names[i]
		}
		part := c.part(name, func(items []value.Value) value.Value {
			if i < len(items) {
				return items[i]
			}
			return filler
		})
		part.path = append(slices.Clip(c.path), i)
		parts = append(parts, part.parts(mayHideLength)...)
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
	slices.SortFunc(c.sorted, byLabel)
	for i, v := range c.values {
		ranks[i] = int32(c.rankOf(v))
	}
	return ranks
}

// byLabel orders values as they are shown, a table's rows by their labels.
func byLabel(a, b value.Value) int { return value.Cmp(a.Label(), b.Label()) }

func (c *column) rankOf(v value.Value) int {
	rank, _ := slices.BinarySearchFunc(c.sorted, v, byLabel)
	return rank
}

func (c *column) isOrdered() bool {
	return c.sorted[len(c.sorted)-1].Label().Kind() == value.KindNumber
}

// among returns the values that some cases have, in order and each once.
func (c *column) among(cases []int) []value.Value {
	values := seqs.Map(cases, func(at int) value.Value { return c.values[at] })
	slices.SortFunc(values, byLabel)
	return slices.CompactFunc(values, func(a, b value.Value) bool { return byLabel(a, b) == 0 })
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
		g.ordered = append(g.ordered, c.isOrdered())
	}
	return g, cells
}

// groups returns the cells of each box that holds any. Neighbouring cells tend to share a box.
func (g *grid) groups(boxes []box, cells []cell) []group {
	groups, at := make([]group, len(boxes)), 0
	for i, c := range cells {
		for !g.contains(boxes[at], c) {
			g.meter.Spend(1)
			at = (at + 1) % len(boxes)
		}
		groups[at].members = append(groups[at].members, i)
	}
	for i, b := range boxes {
		groups[i].isLimited = seqs.Map(b.ranks, func(ranks []int32) bool { return ranks != nil })
		groups[i].choice = b.choice
	}
	return slices.DeleteFunc(groups, func(each group) bool { return each.members == nil })
}

// shortened replaces the groups of the commonest choice in a long table by one that fits anything, if every state allows that choice.
func (r referee) shortened(groups []group) (kept []group) {
	counts, commonest := map[int32]int{}, groups[0]
	for _, g := range groups {
		counts[g.choice]++
		if counts[g.choice] > counts[commonest.choice] {
			commonest = g
		}
	}
	if len(groups) <= mostPlainRules || counts[commonest.choice] == 1 || !r.isAlwaysAllowed(r.Cases[commonest.members[0]]) {
		return groups
	}
	rest := group{isLimited: make([]bool, len(r.columns)), otherwise: true}
	for _, g := range groups {
		if g.choice == commonest.choice {
			rest.members = append(rest.members, g.members...)
		} else {
			kept = append(kept, g)
		}
	}
	return append(kept, rest)
}

// limit returns the narrowest condition that some cases all meet.
func (c *column) limit(cases []int) condition {
	values := seqs.Map(c.among(cases), value.Value.Label)
	if c.isOrdered() {
		return condition{[]value.Value{values[0], values[len(values)-1]}, true}
	}
	return condition{values: values}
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
	r.most = d.Loss(most)
	if least.Objective == most.Objective {
		r.least = d.Loss(least)
	}
}
