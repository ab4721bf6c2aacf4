package num

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// maxDecimalExponent is the largest power of ten that a number may be written with.
const maxDecimalExponent = 10_000

// Parse reads a number exactly: "12", "-0.5", "1/3", "25%" or "1e-6".
func Parse(text string) (Num, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), nil
	}
	body, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	above, below, isFraction := strings.Cut(body, "/")
	x, err := parseDecimal(above)
	if err == nil && isFraction {
		var divisor Num
		divisor, err = parseDecimal(below)
		if err == nil && divisor.IsZero() {
			err = flaw("divides by zero")
		} else if err == nil {
			x = x.Mul(divisor.inverse())
		}
	}
	if err != nil {
		return Num{}, fmt.Errorf("%q %w", text, err)
	}
	if isPercent {
		x = x.Mul(Reduced(1, 100))
	}
	return x, nil
}

// flaw ends a sentence about the text being parsed.
type flaw string

func (f flaw) Error() string { return string(f) }

const notNumber = flaw("is not a number")

func parseDecimal(text string) (Num, error) {
	text, negative := cutSign(strings.TrimSpace(text))
	exponent := 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		if digits, _ := cutSign(text[at+1:]); !isDigits(digits) {
			return Num{}, notNumber
		}
		exponent, _ = strconv.Atoi(text[at+1:]) // saturates, and is then refused below
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	if !isDigits(digits) {
		return Num{}, notNumber
	}
	if exponent > maxDecimalExponent || exponent < -maxDecimalExponent {
		return Num{}, flaw(fmt.Sprintf("has an exponent beyond %d", maxDecimalExponent))
	}
	x := parseDigits(digits).Mul(PowerOfTen(exponent - len(fraction)))
	if negative {
		x = x.Neg()
	}
	return x, nil
}

func cutSign(text string) (rest string, negative bool) {
	rest, negative = strings.CutPrefix(text, "-")
	if negative {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func parseDigits(digits string) Num {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return Int(n)
	}
	n, _ := new(big.Int).SetString(digits, 10)
	return coprime(n, bigOne)
}

// PowerOfTen returns 10^exponent, exactly.
func PowerOfTen(exponent int) Num {
	if exponent < 0 {
		return PowerOfTen(-exponent).inverse()
	}
	if power, ok := smallPower(Int(10), int64(exponent)); ok {
		return power
	}
	return wholePower(Int(10), Int(int64(exponent)))
}

// ParseCount reads a whole number above 0, which may be written 1e9 or 1_000. Its error says what is wanted.
func ParseCount[T int | int64](text string) (T, error) {
	x, err := Parse(strings.ReplaceAll(text, "_", ""))
	n, whole := x.Int64()
	if err != nil || !whole || n < 1 || int64(T(n)) != n {
		return 0, errors.New("a whole number above 0")
	}
	return T(n), nil
}
