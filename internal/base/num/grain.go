package num

// An interval may stand for only the multiples of a small fraction, its grain. That shows whether a count that is
// worked out from a range of an input is whole in every case, as `60 * hours` is if the hours go in quarters.

// InSteps returns some number that is a whole number of steps from first, and lies between it and last. All three must be exact.
func InSteps(first, last, step Num) Num {
	return interval{lo: lesser(first, last), hi: greater(first, last), grain: commonGrain(first, step)}.num()
}

// MustBeWhole reports whether x is a whole number, or an interval that is known to stand for one.
func (x Num) MustBeWhole() bool {
	grain := x.grain()
	return x.IsZero() || grain.IsWhole() && !grain.IsZero()
}

// grain returns a small positive fraction of which x is a multiple, or 0 if none is known.
func (x Num) grain() Num {
	if x.form == formInterval {
		return x.wide.interval.grain
	}
	switch size := x.Abs(); {
	case size.form >= 0:
		return size
	case size.IsWhole():
		return one
	}
	return Num{}
}

// commonGrain returns a grain of both x and y, and so of their sum.
func commonGrain(x, y Num) Num {
	switch {
	case x.IsZero():
		return y.grain()
	case y.IsZero():
		return x.grain()
	case x.lacksGrain() || y.lacksGrain():
		return Num{}
	}
	a, b := x.grain(), y.grain()
	c, d := a.form+1, b.form+1
	denominator, fits := mul64(c/gcd(c, d), d)
	if a.IsZero() || b.IsZero() || !fits {
		return Num{}
	}
	return Reduced(gcd(a.n, b.n), denominator)
}

// productGrain returns a grain of x * y.
func productGrain(x, y Num) Num {
	if x.lacksGrain() || y.lacksGrain() {
		return Num{}
	}
	return x.grain().Mul(y.grain()).grain()
}

// lacksGrain reports an interval of any numbers, as most are.
func (x Num) lacksGrain() bool { return x.form == formInterval && x.wide.interval.grain.IsZero() }
