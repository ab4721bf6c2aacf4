package value

// A run of a process that never ends has no final state. Its turns are greater than
// any number, and its other fields equal nothing, much like the infinity and the NaN of
// floating point. All of these values have KindNever, and package prim has their rules.

const endlessRun = 2

// Never returns what equals nothing, not even itself.
func Never() Value { return Value{tag: -int64(KindNever)} }

// EndlessRun returns the outcome of a run that never ends. It equals nothing, but it has `turns`.
func EndlessRun() Value { return Value{n: endlessRun, tag: -int64(KindNever)} }

// Infinity returns what is greater than any number if sign is 1, and less than any if it is -1. For 0 it returns Never.
func Infinity(sign int) Value { return Value{n: int64(sign), tag: -int64(KindNever)} }

// Infinite returns the sign of an Infinity, and 0 for any other value.
func (v Value) Infinite() int {
	if v.Kind() != KindNever || v.n == endlessRun {
		return 0
	}
	return int(v.n)
}

// Absorbed returns the result of an operation that has no rule for v, which Absorbs.
func (v Value) Absorbed() Value {
	if v.Kind() == KindNever {
		return Never()
	}
	return v
}

// IsOnLine reports whether v is a number or an infinity.
func (v Value) IsOnLine() bool {
	_, isNumber := v.Key().Num()
	return isNumber || v.Infinite() != 0
}
