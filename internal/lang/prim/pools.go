package prim

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// pooled computes the primitives that make or take apart pools.
func (c *Context) pooled(e *ir.Expr, args []value.Value) (value.Value, error) {
	switch e.Op {
	case ir.OpCopies:
		n, err := Count(e.Args[0], args[0])
		if err != nil {
			return args[0], err
		}
		c.Meter.NeedOutcomes(float64(n))
		return NewPool(slices.Repeat(args[1:], int(n)), value.List([]value.Value{args[1]})), nil
	case ir.OpFaces:
		return faces(e, args)
	case ir.OpFacesIn:
		var lists []value.Value
		for _, pool := range args[1:] {
			lists = append(lists, facesOf(pool)...)
		}
		return WithFaces(args[0], lists...), nil
	}
	last := len(args) - 1
	pool, err := AsPool(e.Args[last], args[last])
	switch {
	case err != nil || e.Op == ir.OpAsPool || pool.Absorbs():
		return pool, err
	case e.Op == ir.OpSubpools:
		return c.subpools(pool), nil
	}
	items := pool.Items()
	possible, _ := pool.PossibleFaces()
	kept, err := Count(e.Args[0], args[0])
	kept = min(kept, int64(len(items)))
	switch {
	case err != nil:
		return pool, err
	case e.Op == ir.OpHighest:
		return value.Pool(items[:kept], possible), nil
	}
	return value.Pool(items[len(items)-int(kept):], possible), nil
}

// Count returns the value v of e as a number of dice or cards.
func Count(e *ir.Expr, v value.Value) (int64, error) {
	n, err := Whole(e, v)
	if n < 0 {
		return 0, diag.Errorf(e.Span, "a count cannot be negative, but this is %d", n).WithHint("write `max(0, …)` around it")
	}
	return n, err
}

// AsPool returns the value v of e as a pool. The possible faces of a plain list are its items.
func AsPool(e *ir.Expr, v value.Value) (value.Value, error) {
	if v.Kind() != value.KindList {
		return v, Mismatch(e, "a pool or a list", v).WithHint("`3d6` is a total; the three dice themselves are `pool(3, d6)`")
	}
	return asPool(v), nil
}

func asPool(list value.Value) value.Value {
	if list.IsPool() {
		return list
	}
	return GatherPool(slices.Clone(list.Items()), value.List(facesOf(list)))
}

// facesOf returns the possible faces of any list.
func facesOf(list value.Value) []value.Value {
	if possible, ok := list.PossibleFaces(); ok {
		return possible.Items()
	}
	return distinct(list.Items())
}

// WithFaces returns a list with the possible faces of other lists too. A vague face, which would be in no order, is left out.
func WithFaces(list value.Value, others ...value.Value) value.Value {
	if list.Kind() != value.KindList {
		return list
	}
	all := slices.Clone(facesOf(list))
	for _, other := range others {
		for _, face := range facesOf(other) {
			if face.IsExact() && !face.Absorbs() {
				all = append(all, face)
			}
		}
	}
	possible := value.List(distinct(all))
	if list.IsPool() && value.HasMixedOrders(all) {
		return GatherPool(slices.Clone(list.Items()), possible)
	}
	return list.WithFaces(possible)
}

// GatherPool is NewPool for items that do not come from one pool, and so may be records with their fields in several orders.
func GatherPool(items []value.Value, possible value.Value) value.Value {
	if value.HasMixedOrders(possible.Items()) {
		faces := slices.Clone(possible.Items())
		value.InOneOrder(items, faces)
		possible = value.List(distinct(faces))
	}
	return NewPool(items, possible)
}

// NewPool sorts items, and takes them over. The pool is unknown if their order is.
func NewPool(items []value.Value, possible value.Value) value.Value {
	if i := slices.IndexFunc(items, value.Value.Absorbs); i >= 0 {
		return items[i]
	}
	if !value.Sort(items, value.Descending, num.Less) {
		return value.Unknown("the order of some dice in a pool is undecided")
	}
	if slices.ContainsFunc(items, func(item value.Value) bool { return !item.IsExact() }) {
		// What is known of an item may differ from what is known of its face.
		possible = value.List(distinct(possible.Items(), items))
	}
	return value.Pool(items, possible)
}

// distinct returns each of the lists' values once, high to low.
func distinct(lists ...[]value.Value) []value.Value {
	all := slices.Concat(lists...)
	slices.SortFunc(all, value.Descending)
	return slices.CompactFunc(all, value.Same)
}

// joinPools adds two lists, of which at least one is a pool.
func joinPools(a, b value.Value) value.Value {
	a, b = asPool(a), asPool(b)
	if a.Absorbs() {
		return a
	} else if b.Absorbs() {
		return b
	}
	possible, _ := a.PossibleFaces()
	if others, _ := b.PossibleFaces(); !value.Same(possible, others) {
		possible = value.List(distinct(possible.Items(), others.Items()))
	}
	return GatherPool(slices.Concat(a.Items(), b.Items()), possible)
}

// faces lists each possible face of some pools, with how many of each pool's items show it.
func faces(e *ir.Expr, args []value.Value) (value.Value, error) {
	left, possible := make([][]value.Value, len(args)), make([][]value.Value, len(args))
	for i, arg := range args {
		pool, err := AsPool(e.Args[i], arg)
		if err != nil || pool.Absorbs() {
			return pool, err
		}
		own, _ := pool.PossibleFaces()
		left[i], possible[i] = pool.Items(), own.Items()
	}
	all := possible[0]
	if len(args) > 1 {
		all = distinct(possible...)
	}
	if len(args) > 1 && value.HasMixedOrders(all) {
		mixed := value.List(all)
		for i, items := range left {
			pool := GatherPool(slices.Clone(items), mixed)
			if pool.Absorbs() {
				return pool, nil
			}
			left[i], all = pool.Items(), facesOf(pool)
		}
	}
	rows := make([]value.Value, 0, len(all))
	var lastShown []value.Value
	for len(all) > 0 {
		alike, _ := value.Leading(all)
		face, shown := all[0], 0
		row := append(make([]value.Value, 0, 1+len(left)), face)
		for j, items := range left {
			n := 0
			for _, spelling := range all[:alike] {
				for n < len(items) && value.Same(items[n], spelling) {
					n++
				}
			}
			row, left[j], shown = append(row, value.Int(int64(n))), items[n:], shown+n
		}
		if shown > 0 {
			if reason := doubtAboutFace(e, lastShown, face, shown); reason != "" {
				return value.Unknown(reason), nil
			}
			lastShown = all[:1]
		}
		rows = append(rows, value.List(row))
		all = all[alike:]
	}
	if e.Faces == ir.Upward {
		slices.Reverse(rows)
	}
	return value.List(rows), nil
}

// doubtAboutFace says why that many dice may not have one pass of a loop to themselves, or is "".
// above holds the last face that any die has shown, if there is one.
func doubtAboutFace(e *ir.Expr, above []value.Value, face value.Value, dice int) string {
	switch {
	case len(above) > 0 && (!above[0].IsExact() || !face.IsExact()) && value.Compare(above[0], face) != num.Greater:
		return value.TooClose(above[0], face)
	case face.IsExact() || e.PerDie:
		return ""
	case face.HoldsTail() && !e.IgnoresZeros, dice > 1 && value.Compare(face, face) != num.Equal:
		return value.TooClose(face, face)
	}
	return ""
}

// subpools lists every different choice of a pool's items, from all of them to none.
func (c *Context) subpools(pool value.Value) value.Value {
	possible, _ := pool.PossibleFaces()
	for left := pool.Items(); len(left) > 0; {
		alike, isDecided := value.Leading(left)
		if !isDecided {
			return value.Unknown(value.TooClose(left[0], left[alike]))
		}
		left = left[alike:]
	}
	var all []value.Value
	var choose func(kept, left []value.Value)
	choose = func(kept, left []value.Value) {
		if len(left) == 0 {
			c.Meter.Spend(len(kept) + 5)
			c.Meter.NeedOutcomes(float64(len(all) * len(pool.Items())))
			all = append(all, value.Pool(slices.Clone(kept), possible))
			return
		}
		alike, _ := value.Leading(left)
		for n := alike; n >= 0; n-- {
			choose(append(kept, left[:n]...), left[alike:])
		}
	}
	choose(nil, pool.Items())
	return value.List(all)
}
