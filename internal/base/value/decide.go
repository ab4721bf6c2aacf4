package value

// Undecided is a third value. A number may be known only within bounds, and then
// two of them may be in several orders. Compare alone finds those orders, and every
// comparison, match, sort and set operation of every engine is built on it here.
//
// Same and Cmp are no substitute. They compare what is known of two values, so that
// outcomes can merge; two numbers with the same bounds may still differ.

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/num"
)

const (
	// Unequal is the order of values that differ, but of which neither comes first.
	Unequal  = num.Less | num.Greater
	anyOrder = Unequal | num.Equal
)

// Endless is why the tail of a roll leaves something undecided.
const Endless = "a roll with no end can be followed only so far"

// BoundedChance is the reason for the outcome that takes what the bounds on some chances leave over.
const BoundedChance = "a chance is known only within bounds"

// Compare returns every order that a and b may be in. A data table's row compares as its key.
func Compare(a, b Value) num.Order {
	if a.Kind() == KindUnknown || b.Kind() == KindUnknown {
		return anyOrder
	}
	if a.Kind() == KindNever || b.Kind() == KindNever {
		if !a.IsOnLine() || !b.IsOnLine() {
			return Unequal
		}
		return num.OrderOf(a.Infinite() - b.Infinite())
	}
	if a.Kind() != KindRecord || b.Kind() != KindRecord {
		a, b = a.Key(), b.Key()
	}
	x, xIsNumber := a.Num()
	y, yIsNumber := b.Num()
	switch {
	case xIsNumber && yIsNumber:
		return x.Compare(y)
	case a.Kind() != b.Kind():
		return Unequal
	case a.Kind() == KindText:
		return num.OrderOf(cmpContent(a, b))
	case a.IsPool() != b.IsPool(), a.IsPool() && a.hasForm():
		return compareAsPools(slices.Clone(a.Items()), slices.Clone(b.Items()))
	case a.Kind() == KindList:
		return compareLists(a.Items(), b.Items())
	case a.Kind() == KindRecord:
		return compareRecords(a, b)
	case Same(a, b):
		return num.Equal
	}
	return Unequal
}

// compareLists compares as a dictionary does: by the first items that differ.
func compareLists(a, b []Value) num.Order {
	var possible num.Order
	for i := range min(len(a), len(b)) {
		here := Compare(a[i], b[i])
		possible |= here &^ num.Equal
		if here&num.Equal == 0 {
			return possible
		}
	}
	return possible | num.OrderOf(len(a)-len(b))
}

func compareAsPools(a, b []Value) num.Order {
	InOneOrder(a, b)
	if !Sort(a, Descending, num.Less) || !Sort(b, Descending, num.Less) {
		return anyOrder
	}
	return compareLists(a, b)
}

func compareRecords(a, b Value) num.Order {
	if len(a.Items()) != len(b.Items()) {
		return Unequal
	}
	possible := num.Equal
	for i, name := range a.Shape().Names {
		field, ok := b.Field(name)
		if !ok {
			return Unequal
		}
		switch here := Compare(a.Items()[i], field); {
		case here&num.Equal == 0:
			return Unequal
		case here != num.Equal:
			possible |= Unequal
		}
	}
	return possible
}

// Holds tells whether the order of a and b is one of those wanted: true, false or Maybe.
func Holds(wanted num.Order, a, b Value) Value {
	return Compared(wanted, Compare(a, b), a, b)
}

// Compared is Holds for a caller that has the possible orders already.
func Compared(wanted, possible num.Order, a, b Value) Value {
	if holds, isDecided := possible.Decide(wanted); isDecided {
		return Bool(holds)
	}
	return Maybe(TooClose(a, b))
}

// TooClose says why the order of a and b is undecided.
func TooClose(a, b Value) string {
	for _, v := range []Value{a, b} {
		if reason := v.Reason(); reason != "" {
			return reason
		}
		if v.HoldsTail() {
			return Endless
		}
	}
	return fmt.Sprintf("%s is too close to %s to tell them apart", a.Brief(), b.Brief())
}

// Contains tells whether v equals one of the items: true, false or Maybe.
func Contains(items []Value, v Value) Value {
	answer := Bool(false)
	for _, item := range items {
		switch matches := Holds(num.Equal, v, item); {
		case matches.IsTrue():
			return matches
		case !matches.IsFalse():
			answer = matches
		}
	}
	return answer
}

// Differ reports whether a and b are certainly not equal.
func Differ(a, b Value) bool { return Compare(a, b)&num.Equal == 0 }

// Sort sorts items by what is known of them. It reports whether that is their true order,
// in which no item can be in the wrong order with the next. Numbers with the same bounds
// are in order whichever comes first, but each then stands for one rank among them.
func Sort(items []Value, by func(a, b Value) int, wrong num.Order) (isDecided bool) {
	slices.SortStableFunc(items, by)
	for i := 0; i < len(items); {
		first, alike := items[i], 1
		if !first.IsExact() && first.Kind() == KindNumber {
			for i+alike < len(items) && Same(first, items[i+alike]) {
				alike++
			}
			for j := range alike {
				items[i+j] = Ranked(first, alike)
			}
		}
		i += alike
		if i == len(items) || first.IsExact() && items[i].IsExact() {
			continue
		}
		if Compare(first, items[i])&wrong != 0 {
			return false
		}
	}
	return true
}

// Ranked returns what is known of one of n values that are all the Same as v, once they have been
// sorted. The highest of several in a tail has another mean than one alone, but it is within n spreads of that.
func Ranked(v Value, n int) Value {
	x, _ := v.Num()
	if !x.IsTail() || n <= 1 {
		return v
	}
	t := x.Tail()
	t.HasMean = t.HasMean && t.HasSpread
	t.HasSpread, t.HasVariance = t.HasMean, false
	if t.HasMean {
		t.Spread = t.Spread.Mul(num.Int(int64(n)))
		t.Mean = t.Mean.Sub(t.Spread).Hull(t.Mean.Add(t.Spread))
	}
	return Number(num.FromTail(t).Because(x.Reason()))
}

// Leading counts the sorted items at the start that equal the first.
// It reports false if it is undecided whether the next one does too.
func Leading(items []Value) (n int, isDecided bool) {
	for n = 1; n < len(items); n++ {
		if items[0].IsExact() && Same(items[0], items[n]) {
			continue
		}
		if possible := Compare(items[0], items[n]); possible != num.Equal {
			return n, possible&num.Equal == 0
		}
	}
	return n, true
}

// Either returns what is known of a value that is one of the given ones, when it is undecided which.
func Either(reason string, values ...Value) Value {
	first := values[0]
	differs := func(v Value) bool { return !Same(v, first) }
	if !slices.ContainsFunc(values, differs) && first.IsExact() {
		return first
	}
	hull, _ := first.Num()
	logical := true
	for _, v := range values {
		x, isNumber := v.Num()
		if !isNumber {
			return Unknown(reason)
		}
		hull, logical = hull.Hull(x), logical && v.Kind() != KindNumber
	}
	if logical {
		return Maybe(reason)
	}
	// A tail's mean is for all of its cases; which of them are taken here is not known.
	bounds := hull.Tail()
	if hull.IsTail() {
		hull = num.FromTail(num.Tail{Lo: bounds.Lo, Hi: bounds.Hi, HasLo: bounds.HasLo, HasHi: bounds.HasHi})
	}
	return Number(hull.Because(reason))
}
