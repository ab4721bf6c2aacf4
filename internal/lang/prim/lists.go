package prim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// collection computes the primitives that make or take apart lists, records and texts.
func (c *Context) collection(e *ir.Expr, args []value.Value) (value.Value, error) {
	switch e.Op {
	case ir.OpList:
		return value.List(slices.Clone(args)), nil
	case ir.OpRecord:
		return value.Record(e.Shape, slices.Clone(args)), nil
	case ir.OpRange:
		return c.expand(e, args)
	case ir.OpInRange:
		return inRange(e, args)
	case ir.OpField, ir.OpSetField:
		return field(e, args)
	case ir.OpToNumber:
		return toNumber(e, args[0])
	case ir.OpSplit:
		return c.split(e, args)
	case ir.OpIn:
		items, err := Items(e.Args[1], args[1])
		c.Meter.Spend(args[1].Size())
		return value.Contains(items, args[0]), err
	case ir.OpLen:
		if args[0].Kind() == value.KindText {
			c.Meter.Spend(args[0].Size())
			return value.Int(int64(len([]rune(args[0].Text())))), nil
		}
	}
	items, err := Items(e.Args[0], args[0])
	if err != nil {
		return args[0], err
	}
	switch e.Op {
	case ir.OpLen:
		return value.Int(int64(len(items))), nil
	case ir.OpSort, ir.OpReverse:
		items = slices.Clone(items)
		if e.Op == ir.OpSort {
			err = c.sort(items)
		} else {
			slices.Reverse(items)
		}
		if e.KeepsFaces {
			return WithFaces(value.List(items), args[0]), err
		}
		return value.List(items), err
	case ir.OpJoin:
		if args[1].Kind() != value.KindText {
			return args[1], Mismatch(e.Args[1], "a text", args[1])
		}
		return c.join(items, args[1].Text()), nil
	}
	i, err := position(e, args[0], args[1])
	switch {
	case err != nil:
		return args[0], err
	case e.Op == ir.OpIndex:
		return items[i], nil
	}
	changed := args[0].WithItem(i, args[2])
	if _, hasFaces := args[0].PossibleFaces(); hasFaces && !args[0].IsPool() {
		changed = WithFaces(changed, args[0])
	}
	return changed, nil
}

func concatenate(a, b value.Value) (value.Value, bool) {
	a, b = a.Key(), b.Key()
	switch {
	case a.Kind() == value.KindList && b.Kind() == value.KindList:
		if a.IsPool() || b.IsPool() {
			return joinPools(a, b), true
		}
		joined := value.List(slices.Concat(a.Items(), b.Items()))
		_, aHasFaces := a.PossibleFaces()
		if _, bHasFaces := b.PossibleFaces(); aHasFaces || bHasFaces {
			joined = WithFaces(joined, a, b)
		}
		return joined, true
	case a.Kind() == value.KindText && b.Kind() == value.KindText:
		return value.Text(a.Text() + b.Text()), true
	}
	return a, false
}

func replaced(items []value.Value, i int, with value.Value) []value.Value {
	items = slices.Clone(items)
	items[i] = with
	return items
}

// position finds the item that an index names: by its place, counting from 1, or by its key.
func position(e *ir.Expr, list, index value.Value) (int, error) {
	items := list.Items()
	index = index.Key()
	if len(index.Items()) > 1 && index.Kind() == value.KindList && index.IsExact() && len(items) > 0 && items[0].Shape() != nil {
		index = value.Text(value.NameOf(index.Items())) // a key of several fields
	}
	if index.Kind() == value.KindText || list.HasNumberKeys() {
		return positionOfKey(e, list, index)
	}
	n, err := Whole(e.Args[1], index)
	if err != nil || 1 <= n && n <= int64(len(items)) {
		return int(n) - 1, err
	}
	outside := diag.Errorf(e.Args[1].Span, "there is no item %d in a list of %s", n, diag.Count(len(items), "item"))
	if n <= 0 {
		outside.Hint = "lists count from 1, and the last item is at `len(list)`"
	}
	return 0, outside
}

func positionOfKey(e *ir.Expr, list, key value.Value) (int, error) {
	if !key.IsExact() || !list.IsExact() && slices.ContainsFunc(list.Items(), hasInexactKey) {
		return 0, num.ErrUndecided
	}
	i, err := list.Lookup(key)
	if err != nil || i >= 0 {
		return i, err
	}
	var keys []value.Value
	for _, item := range list.Items() {
		if shape := item.Shape(); shape != nil && len(shape.Names) > 0 {
			keys = append(keys, item.Items()[shape.Label])
		}
	}
	if keys == nil {
		return 0, Mismatch(e.Args[1], "a whole number", key)
	}
	return 0, ir.SuggestChoice(diag.Errorf(e.Args[1].Span, "no row has the key %s", key.Brief()), key, keys)
}

func field(e *ir.Expr, args []value.Value) (value.Value, error) {
	record, name := args[0], e.Value.Text()
	if record.Kind() != value.KindRecord {
		return record, Mismatch(e.Args[0], "a record with the field `"+name+"`", record)
	}
	i := record.Shape().Position(name)
	switch {
	case i < 0:
		return record, NoField(e.Span, name, record.Shape())
	case e.Op == ir.OpField && record.Items()[i].IsErrorCell():
		return record, errorCell(e.Span, record.Items()[i].Cell())
	case e.Op == ir.OpField:
		return record.Items()[i], nil
	}
	return value.Record(record.Shape(), replaced(record.Items(), i, args[1])), nil
}

// NoField is the error for a field that records of this shape lack.
func NoField(at diag.Span, name string, shape *value.Shape) *diag.Error {
	return diag.Errorf(at, "there is no field `%s`", name).
		WithHint("the fields are %s", diag.Join(shape.Names, "and")).Suggest(name, shape.Names)
}

func hasInexactKey(row value.Value) bool {
	return !row.IsExact() && (len(row.Items()) == 0 || !row.Items()[0].IsExact())
}

// sort sorts low to high. Records go by their fields, in the order that those are written.
func (c *Context) sort(items []value.Value) (failure error) {
	ascending := func(a, b value.Value) int {
		c.Meter.Spend(4)
		if a.Kind() == value.KindRecord && b.Kind() == value.KindRecord && value.Compare(a, b) != num.Equal {
			if a.IsExact() && b.IsExact() {
				return value.Descending(b, a)
			}
			a, b = value.List(a.Items()), value.List(b.Items())
		}
		switch possible := value.Compare(a, b); {
		case possible == num.Equal || a.Kind() == value.KindNumber && value.Same(a, b):
			return 0
		case possible&num.Greater == 0:
			return -1
		case possible&num.Less == 0:
			return 1
		}
		_, err := Compare(num.Less, a, b)
		failure = cmp.Or(err, num.ErrUndecided)
		return 0
	}
	// The comparisons themselves have told whether any order is undecided.
	value.Sort(items, ascending, 0)
	return failure
}

func (c *Context) split(e *ir.Expr, args []value.Value) (value.Value, error) {
	for i, arg := range args {
		if arg.Key().Kind() != value.KindText {
			return arg, Mismatch(e.Args[i], "a text", arg)
		}
	}
	var parts []value.Value
	if text := args[0].Key().Text(); text != "" {
		c.Meter.NeedItems(float64(strings.Count(text, args[1].Key().Text())))
		for part := range strings.SplitSeq(text, args[1].Key().Text()) {
			c.Meter.Spend(10)
			parts = append(parts, value.Text(part))
		}
	}
	return value.List(parts), nil
}

// reduce computes sum, product, count, any, all, min and max of a list.
func (c *Context) reduce(e *ir.Expr, list value.Value) (value.Value, error) {
	items, err := Items(e.Args[0], list)
	if err != nil {
		return list, err
	}
	if len(items) == 0 && e.Is(ir.OpSmallest, ir.OpLargest) {
		return list, diag.Errorf(e.Args[0].Span, "this list is empty, so it has no least or greatest item").
			WithHint("add a fallback, as in `max(list + [0])`")
	}
	c.Meter.Spend(len(items))
	logical := e.Is(ir.OpCount, ir.OpAny, ir.OpAll)
	for i, item := range items {
		_, isNumber := item.Key().Num()
		switch {
		case item.Absorbs():
			return c.reduceAbsorbed(e, items)
		case logical && item.Kind() != value.KindBool && item.Kind() != value.KindMaybe:
			return item, WithCell(diag.Errorf(e.Args[0].Span, "each item must be true or false, but item %d is %s", i+1, item.Brief()), item).
				WithHint("test each item, as in `[x > 0 for x in list]`; `len` gives the number of items")
		case !isNumber:
			return item, WithCell(diag.Errorf(e.Args[0].Span, "each item must be a number, but item %d is %s", i+1, item.Brief()), item)
		}
	}
	total := c.foldByHalves(e.Op, items)
	if e.Is(ir.OpAny, ir.OpAll) {
		return Compare(num.Equal, value.Number(total), value.Int(1))
	}
	return value.Number(total), nil
}

// foldByHalves keeps the operands of a long sum or product alike in size, which is far quicker than adding each to the whole.
func (c *Context) foldByHalves(op ir.Op, numbers []value.Value) (total num.Num) {
	switch half := len(numbers) / 2; {
	case half > 0:
		total = fold(op, c.foldByHalves(op, numbers[:half]), c.foldByHalves(op, numbers[half:]))
		c.Meter.SpendOnNumber(total.Bits())
	case len(numbers) == 1:
		total, _ = numbers[0].Key().Num()
	case op == ir.OpProduct || op == ir.OpAll:
		total = num.Int(1)
	}
	return total
}

func fold(op ir.Op, total, x num.Num) num.Num {
	switch op {
	case ir.OpProduct:
		return total.Mul(x)
	case ir.OpSmallest, ir.OpAll:
		return total.Min(x)
	case ir.OpLargest, ir.OpAny:
		return total.Max(x)
	}
	return total.Add(x)
}
