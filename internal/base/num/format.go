package num

import (
	"fmt"
	"strings"
)

// FormatKind names a way to present a result.
type FormatKind uint8

// The kinds of Format.
const (
	Plain    FormatKind = iota // a decimal if it ends soon, else as Num.String
	Percent                    // 0.123 as "12.3%"
	Decimal                    // "0.123"
	Fraction                   // "123/1000"
	Odds                       // 1/128 as "1 in 128"
	Grouped                    // "1,234,567"
)

// plainPlaces is the most decimal places that Plain prefers to a fraction.
const plainPlaces = 12

// Format is the way in which a model asks for a result to be shown.
type Format struct {
	Kind   FormatKind
	Places int
}

// Apply writes x in the format.
func (f Format) Apply(x Num) string {
	switch f.Kind {
	case Percent:
		return x.written(func(x Num) string { return x.Mul(Int(100)).Decimal(f.Places) + "%" })
	case Decimal:
		return x.Decimal(f.Places)
	case Odds:
		return x.written(f.odds)
	case Grouped:
		return x.written(f.grouped)
	case Plain:
		if x.form > 0 && x.Mul(PowerOfTen(plainPlaces)).IsWhole() {
			text, _ := x.Terminating()
			return text
		}
	}
	return x.String()
}

func (f Format) odds(chance Num) string {
	if chance.IsZero() {
		return "never"
	}
	return "1 in " + chance.inverse().Decimal(f.Places)
}

func (f Format) grouped(x Num) string {
	text := x.Decimal(f.Places)
	whole, _, _ := strings.Cut(text, ".")
	var b strings.Builder
	for i := range len(whole) {
		if i > 0 && whole[i-1] != '-' && (len(whole)-i)%3 == 0 {
			b.WriteByte(',')
		}
		b.WriteByte(whole[i])
	}
	return b.String() + text[len(whole):]
}

// WithPlaces returns the format with that many decimal places. One that takes none becomes Decimal.
func (f Format) WithPlaces(places int) Format {
	if f.Kind == Plain || f.Kind == Fraction {
		f.Kind = Decimal
	}
	return Format{f.Kind, places}
}

// String returns the format as a model writes it, and "" for Plain.
func (f Format) String() string {
	switch f.Kind {
	case Percent:
		return fmt.Sprintf("percent(%d)", f.Places)
	case Decimal:
		return fmt.Sprintf("decimal(%d)", f.Places)
	case Odds:
		return fmt.Sprintf("odds(%d)", f.Places)
	case Grouped:
		return fmt.Sprintf("grouped(%d)", f.Places)
	case Fraction:
		return "fraction"
	}
	return ""
}

// Function returns the name of the built-in function that rounds in the mode.
func (mode Rounding) Function() string {
	return [...]string{Floor: "floor", Ceil: "ceil", Trunc: "trunc", HalfAway: "round", HalfEven: "round_even"}[mode]
}
