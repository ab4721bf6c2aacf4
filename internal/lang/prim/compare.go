package prim

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// unequal is the order of values that differ, but of which neither comes first.
const unequal = num.Less | num.Greater

// Compare tells whether the order of a and b is one of those in holds. The answer may be value.Maybe.
func Compare(holds num.Order, a, b value.Value) (value.Value, error) {
	possible := order(a, b)
	if isNothing(a) || isNothing(b) {
		return value.Bool(holds == unequal), nil
	}
	if possible == unequal && holds != num.Equal && holds != unequal {
		return a, diag.Errorf(diag.Span{}, "%s and %s cannot be put in order", a.Brief(), b.Brief())
	}
	switch {
	case possible&^holds == 0:
		return value.Bool(true), nil
	case possible&holds == 0:
		return value.Bool(false), nil
	}
	return value.Maybe(tooClose(a, b)), nil
}

func tooClose(a, b value.Value) string {
	for _, v := range []value.Value{a, b} {
		if reason := v.Reason(); reason != "" {
			return reason
		}
		if x, _ := v.Num(); x.IsTail() {
			return Endless
		}
	}
	return fmt.Sprintf("%s is too close to %s to tell them apart", a.Brief(), b.Brief())
}

// order returns every order that a and b may be in. A data table's row compares as its key.
func order(a, b value.Value) num.Order {
	if a.Kind() == value.KindUnknown || b.Kind() == value.KindUnknown {
		return num.Less | num.Equal | num.Greater
	}
	if a.Kind() == value.KindNever || b.Kind() == value.KindNever {
		return orderWithInfinity(a, b)
	}
	if a.Kind() != value.KindRecord || b.Kind() != value.KindRecord {
		a, b = a.Key(), b.Key()
	}
	x, xIsNumber := a.Num()
	y, yIsNumber := b.Num()
	switch {
	case xIsNumber && yIsNumber:
		return x.Compare(y)
	case a.Kind() != b.Kind():
		return unequal
	case a.Kind() == value.KindText:
		return orderOf(value.Cmp(a, b))
	case a.IsPool() != b.IsPool():
		return order(asPool(a), asPool(b))
	case a.Kind() == value.KindList:
		return orderLists(a.Items(), b.Items())
	case a.Kind() == value.KindRecord:
		return orderRecords(a, b)
	case value.Same(a, b):
		return num.Equal
	}
	return unequal
}

func orderOf(sign int) num.Order {
	switch {
	case sign < 0:
		return num.Less
	case sign > 0:
		return num.Greater
	}
	return num.Equal
}

// orderLists compares as a dictionary does: by the first items that differ.
func orderLists(a, b []value.Value) num.Order {
	var possible num.Order
	for i := range min(len(a), len(b)) {
		here := order(a[i], b[i])
		possible |= here &^ num.Equal
		if here&num.Equal == 0 {
			return possible
		}
	}
	return possible | orderOf(len(a)-len(b))
}

func orderRecords(a, b value.Value) num.Order {
	if len(a.Items()) != len(b.Items()) {
		return unequal
	}
	possible := num.Equal
	for i, name := range a.Shape().Names {
		field, ok := b.Field(name)
		if !ok {
			return unequal
		}
		switch here := order(a.Items()[i], field); {
		case here&num.Equal == 0:
			return unequal
		case here != num.Equal:
			possible |= unequal
		}
	}
	return possible
}

// Contains tells whether v equals one of the items. The answer may be value.Maybe.
func Contains(items []value.Value, v value.Value) value.Value {
	answer := value.Bool(false)
	for _, item := range items {
		switch possible := order(v, item); {
		case possible == num.Equal:
			return value.Bool(true)
		case possible&num.Equal != 0:
			answer = value.Maybe(tooClose(v, item))
		}
	}
	return answer
}

// Either returns what is known of a value that is one of the given ones, when it is undecided which.
func Either(reason string, values ...value.Value) value.Value {
	first := values[0]
	differs := func(v value.Value) bool { return !value.Same(v, first) }
	if !slices.ContainsFunc(values, differs) && first.IsExact() {
		return first
	}
	hull, _ := first.Num()
	logical := true
	for _, v := range values {
		x, isNumber := v.Num()
		if !isNumber {
			return value.Unknown(reason)
		}
		hull, logical = hull.Hull(x), logical && v.Kind() != value.KindNumber
	}
	if logical {
		return value.Maybe(reason)
	}
	// A tail's mean is for all of its cases; which of them are taken here is not known.
	bounds := hull.Tail()
	if hull.IsTail() {
		hull = num.FromTail(num.Tail{Lo: bounds.Lo, Hi: bounds.Hi, HasLo: bounds.HasLo, HasHi: bounds.HasHi})
	}
	return value.Number(hull.Because(reason))
}
