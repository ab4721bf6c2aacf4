package num

// Bounds alone never show that two irrational numbers are equal, and yet two dice
// that both show sqrt(2) make a pair. So an interval may also know which number it holds.

import "cmp"

// symbol is the number scale × f(x, y) + shift, in which all four numbers are exact.
type symbol struct {
	function     int
	x, y         Num
	scale, shift Num
}

// ValueOf returns x, marked as the value of some function at a and b. The caller numbers its functions.
func (x Num) ValueOf(function int, a, b Num) Num {
	if x.IsExact() || !a.IsExact() || !b.IsExact() {
		return x
	}
	v := x.interval()
	v.symbol = &symbol{function: function, x: a, y: b, scale: one}
	return Num{form: formInterval, wide: &wide{interval: &v}}
}

// mapped returns the symbol for s × scale + shift, or nil if there is none in small numbers.
func (s *symbol) mapped(scale, shift Num) *symbol {
	if s == nil || scale.wide != nil || shift.wide != nil {
		return nil
	}
	result := *s
	result.scale = s.scale.Mul(scale)
	result.shift = s.shift.Mul(scale).Add(shift)
	if result.scale.wide != nil || result.shift.wide != nil {
		return nil
	}
	return &result
}

func (x Num) symbol() *symbol {
	if x.form != formInterval {
		return nil
	}
	return x.wide.interval.symbol
}

// cmpTerms is 0 for symbols that differ only in their shifts.
func cmpTerms(s, t *symbol) int {
	return cmp.Or(cmp.Compare(s.function, t.function), s.x.Cmp(t.x), s.y.Cmp(t.y), s.scale.Cmp(t.scale))
}

func cmpSymbols(s, t *symbol) int {
	if s == nil || t == nil {
		return cmpBools(s != nil, t != nil)
	}
	return cmp.Or(cmpTerms(s, t), s.shift.Cmp(t.shift))
}
