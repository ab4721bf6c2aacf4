package formula

// Tables, and the totals that they add up to.

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Total is a number to which each unknown makes its own contribution.
// Sums of contributions are exact in floats, and two contributions are equal only if what they stand for is.
type Total struct {
	// Columns holds, for each unknown, the contribution of each of its values, or nil if it makes none.
	Columns [][]float64

	isWhole bool
	most    int64   // if it is whole: it runs from 0 up to this
	slack   float64 // if not: how far a contribution may be from what it stands for
}

// What depends on one total is tabulated if that has no more values than this.
const longestTotal = 1 << 13

// source is what a table runs over: a total, or else an unknown. The zero source is that of constants.
type source struct {
	total   *Total
	unknown int // counting from 1
}

// table returns a table, or a constant if its cells are all the same.
func (g *graph) table(over source, cells []value.Value) *node {
	n := &node{op: opTable, over: over, cells: cells, isCondition: true, denominator: 1}
	if !slices.ContainsFunc(cells, func(cell value.Value) bool { return !value.Same(cell, cells[0]) }) {
		n.op, n.over, n.cells, n.value = opConst, source{}, cells[:1], cells[0]
	}
	var hash uint64
	for _, cell := range n.cells {
		hash = hash*31 + cell.Key().Hash()
	}
	for _, known := range g.leaves[hash] {
		if known.over == n.over && slices.EqualFunc(known.cells, n.cells, isSameCell) {
			return known
		}
	}
	onlyFails := true
	for _, cell := range n.cells {
		x, isNumber := numberIn(cell)
		onlyFails = onlyFails && cell.Absorbs()
		n.isNumber = n.isNumber || isNumber
		n.isCondition = n.isCondition && (cell.Kind() == value.KindBool || cell.Kind() == value.KindMaybe || cell.Absorbs())
		if isNumber {
			n.denominator = commonDenominator(n.denominator, denominatorOf(x))
		} else {
			n.denominator = 0
		}
	}
	n.isNumber = n.isNumber || n.isCondition || onlyFails
	g.leaves[hash] = append(g.leaves[hash], n)
	return g.fresh(n)
}

func isSameCell(a, b value.Value) bool { return a.Kind() == b.Kind() && value.Same(a, b) }

func areTables(nodes []*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool { return n.op != opConst && n.op != opTable })
}

// holdsRows reports whether n may be a row. One with a number for its key serves as that number, but has fields too.
func (n *node) holdsRows() bool {
	return slices.ContainsFunc(n.cells, func(cell value.Value) bool { return cell.Kind() == value.KindRecord })
}

// asTable returns n as a constant or a table, or nil if it depends on more than one unknown or short total.
func (g *graph) asTable(n *node) *node {
	switch n.op {
	case opConst, opTable:
		return n
	case opSum:
		form := g.linear(n)
		if len(form.others) == 0 && len(form.totals) == 0 {
			return g.number(form.constant)
		}
		return form.asTable(g)
	case opList:
		if !n.isWhole() || !areTables(n.args) {
			return nil
		}
		return g.tabulated(n.args, func(cells []value.Value) value.Value {
			if n.shape != nil {
				return value.Record(n.shape, slices.Clone(cells))
			}
			return value.List(slices.Clone(cells))
		})
	}
	return nil
}

// tabulated applies a function cell by cell. It returns nil unless its operands are constants, and tables over one source.
func (g *graph) tabulated(args []*node, f func(cells []value.Value) value.Value) *node {
	var over source
	length := 1
	tables := make([]*node, len(args))
	for i, arg := range args {
		tables[i] = g.asTable(arg)
		switch {
		case tables[i] == nil, tables[i].op == opTable && over != source{} && over != tables[i].over:
			return nil
		case tables[i].op == opTable:
			over, length = tables[i].over, len(tables[i].cells)
		}
	}
	results, cells := make([]value.Value, length), make([]value.Value, len(args))
	for row := range results {
		for i, table := range tables {
			cells[i] = table.cells[min(row, len(table.cells)-1)]
		}
		results[row] = f(cells)
	}
	return g.table(over, results)
}

// calculated is tabulated for arithmetic.
func (g *graph) calculated(args []*node, f func(x []num.Num) num.Num) *node {
	x := make([]num.Num, len(args))
	return g.tabulated(args, func(cells []value.Value) value.Value {
		for i, cell := range cells {
			var isNumber bool
			x[i], isNumber = numberIn(cell)
			if !isNumber {
				return failed
			}
		}
		return value.Number(f(x))
	})
}

// chosen is tabulated for a choice.
func (g *graph) chosen(c, yes, no *node) *node {
	return g.tabulated([]*node{c, yes, no}, func(cells []value.Value) value.Value {
		switch {
		case cells[0].IsTrue():
			return cells[1]
		case cells[0].IsFalse():
			return cells[2]
		}
		return failed
	})
}

// spread returns a list or a record as an opList, or nil if n is neither. A table of lists has a guard on each place.
func (g *graph) spread(n *node) *node {
	if n.op == opList {
		return n
	}
	if n.op != opConst && n.op != opTable {
		return nil
	}
	spread, longest := &node{op: opList, shape: n.cells[0].Shape()}, 0
	for _, cell := range n.cells {
		isRecord := cell.Kind() == value.KindRecord && !cell.Shape().IsRow
		if cell.Kind() != value.KindList && !isRecord || cell.Shape() != spread.shape || cell.IsPool() {
			return nil
		}
		longest = max(longest, len(cell.Items()))
	}
	for i := range longest {
		holder := slices.IndexFunc(n.cells, func(cell value.Value) bool { return i < len(cell.Items()) })
		items, guards := make([]value.Value, len(n.cells)), make([]value.Value, len(n.cells))
		for row, cell := range n.cells {
			guards[row] = value.Bool(i < len(cell.Items()))
			if guards[row].IsFalse() {
				cell = n.cells[holder] // any item will do where there is none
			}
			items[row] = cell.Items()[i]
		}
		spread.args, spread.guards = append(spread.args, g.table(n.over, items)), append(spread.guards, g.table(n.over, guards))
	}
	return spread
}

// identities numbers the values in a table. Equal values get the same number, but each failure has its own.
func (g *graph) identities(n *node, seen *value.Table, of func(value.Value) value.Value) *node {
	numbers := make([]value.Value, len(n.cells))
	for i, cell := range n.cells {
		cell = of(cell)
		if cell.Absorbs() {
			cell = value.List([]value.Value{cell, value.Int(int64(i))})
		}
		index, _ := seen.Add([]value.Value{cell, value.Int(int64(cell.Kind()))})
		numbers[i] = value.Int(int64(index))
	}
	return g.table(n.over, numbers)
}

// linearForm is a sum in which the tables over unknowns have been gathered into totals.
type linearForm struct {
	constant num.Num
	totals   []*Total
	scales   []num.Num
	failures []*Total // each is above 0 where a table has no number
	others   []*node
	weights  []num.Num
	table    *node // what asTable has returned
}

func (g *graph) linear(n *node) *linearForm {
	if form := g.forms[n]; form != nil {
		return form
	}
	t := termsOf(n)
	form := &linearForm{constant: t.constant}
	columns := make([][]num.Num, len(g.sizes))
	args := []*node{n}
	if n.op == opSum {
		args = n.args
	}
	for _, arg := range args {
		weight, unknown := t.weights[arg], arg.over.unknown-1
		if unknown < 0 {
			form.others, form.weights = append(form.others, arg), append(form.weights, weight)
			continue
		}
		if columns[unknown] == nil {
			columns[unknown] = make([]num.Num, g.sizes[unknown])
		}
		failures := make([]float64, g.sizes[unknown])
		for i, cell := range arg.cells {
			x, isNumber := numberIn(cell)
			if isNumber {
				columns[unknown][i] = columns[unknown][i].Add(weight.Mul(x))
			} else {
				failures[i] = float64(i + 1)
			}
		}
		if slices.Max(failures) > 0 {
			form.failures = append(form.failures, g.single(unknown, &Total{isWhole: true, most: int64(len(failures))}, failures))
		}
	}
	g.gather(form, columns)
	g.forms[n] = form
	return form
}

// gather adds columns to a form as one total of whole numbers. Those that will not fit get a total each.
func (g *graph) gather(form *linearForm, columns [][]num.Num) {
	const largest = 1 << 40
	denominator := int64(1)
	for unknown, column := range columns {
		widened := denominator
		for _, x := range column {
			widened = commonDenominator(widened, denominatorOf(x))
		}
		isLarge := func(x num.Num) bool { return math.Abs(x.Float64())*float64(widened) > largest }
		if widened != 0 && !slices.ContainsFunc(slices.Concat(columns[:unknown+1]...), isLarge) {
			denominator = widened
			continue
		}
		floats, slack := faithfulFloats(column)
		form.totals, form.scales = append(form.totals, g.single(unknown, &Total{slack: slack}, floats)), append(form.scales, one)
		columns[unknown] = nil
	}

	// The unit and its sign are chosen so that all multiples of a total come to the same one.
	var unit int64
	wholes := make([][]int64, len(columns))
	for unknown, column := range columns {
		for _, x := range column {
			whole, _ := x.Sub(column[0]).Mul(num.Int(denominator)).Int64()
			wholes[unknown] = append(wholes[unknown], whole)
			if unit < 0 || unit == 0 && whole < 0 {
				unit = -gcd(unit, whole)
			} else {
				unit = gcd(unit, whole)
			}
		}
		if column != nil {
			form.constant = form.constant.Add(column[0])
		}
	}
	if unit == 0 {
		return
	}
	total, scale := &Total{Columns: make([][]float64, len(columns)), isWhole: true}, num.Frac(unit, denominator)
	for unknown, column := range wholes {
		for i := range column {
			column[i] /= unit
		}
		if column == nil || slices.Min(column) == slices.Max(column) {
			continue
		}
		least := slices.Min(column)
		for _, whole := range column {
			total.Columns[unknown] = append(total.Columns[unknown], float64(whole-least))
		}
		total.most += slices.Max(column) - least
		form.constant = form.constant.Add(scale.Mul(num.Int(least)))
	}
	form.totals, form.scales = append(form.totals, g.sharedTotal(total)), append(form.scales, scale)
}

// single returns a total to which only one unknown contributes.
func (g *graph) single(unknown int, total *Total, column []float64) *Total {
	total.Columns = make([][]float64, len(g.sizes))
	total.Columns[unknown] = column
	return g.sharedTotal(total)
}

func (g *graph) sharedTotal(total *Total) *Total {
	key := binary.LittleEndian.AppendUint64(nil, math.Float64bits(total.slack))
	for _, column := range total.Columns {
		key = binary.AppendUvarint(key, uint64(len(column)))
		for _, x := range column {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x))
		}
	}
	if known := g.totals[string(key)]; known != nil {
		return known
	}
	g.totals[string(key)] = total
	return total
}

// asTable returns the form as a table over its one total, or nil.
func (form *linearForm) asTable(g *graph) *node {
	if form.table != nil || len(form.totals) != 1 || len(form.failures) > 0 {
		return form.table
	}
	total := form.totals[0]
	isElsewhere := func(n *node) bool { return n.over.total != total }
	if !total.isWhole || total.most >= longestTotal || slices.ContainsFunc(form.others, isElsewhere) {
		return nil
	}
	cells := make([]value.Value, total.most+1)
	for i := range cells {
		cells[i] = value.Number(form.constant.Add(form.scales[0].Mul(num.Int(int64(i)))))
	}
	form.table = g.table(source{total: total}, cells)
	for i, other := range form.others {
		form.table = g.combined(form.table, form.weights[i], other)
	}
	return form.table
}

// faithfulFloats returns floats that are in the same order as the numbers, ties included, and how far they may be from them.
func faithfulFloats(numbers []num.Num) (floats []float64, slack float64) {
	order := make([]int, len(numbers))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return numbers[i].Cmp(numbers[j]) })
	floats = make([]float64, len(numbers))
	for place, i := range order {
		around := Enclosing(numbers[i])
		floats[i] = numbers[i].Float64()
		if place > 0 {
			before := order[place-1]
			floats[i] = max(floats[i], math.Nextafter(floats[before], math.Inf(1)))
			if numbers[i].Cmp(numbers[before]) == 0 {
				floats[i] = floats[before]
			}
		}
		slack = max(slack, around.Hi-floats[i], floats[i]-around.Lo)
	}
	return floats, slack
}

// IsWhole reports whether every contribution is a whole number.
func (t *Total) IsWhole() bool { return t.isWhole }
