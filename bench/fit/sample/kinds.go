package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

var kinds = []struct {
	name string
	make func(*maker) draft
}{
	{"polynomial", func(m *maker) draft { return m.single(m.shown(m.polynomial("x"))) }},
	{"ratio", func(m *maker) draft { return m.single(m.shown(m.ratio("x"))) }},
	{"power or root", func(m *maker) draft { return m.single(m.shown(m.power("x"))) }},
	{"exponential", func(m *maker) draft { return m.single(m.shown(m.exponential("x"))) }},
	{"rounding to a step", (*maker).stepped},
	{"inner rounding", (*maker).nested},
	{"cap or pieces", (*maker).pieces},
	{"running sum", (*maker).series},
	{"several inputs", (*maker).several},
	{"look-up table", (*maker).lookup},
	{"chain of roundings", (*maker).chain},
	{"growth from level 1", (*maker).fromOne},
	{"between corners", (*maker).corners},
	{"mod or every nth", (*maker).everyNth},
	{"steps of a total", (*maker).steps},
	{"repeats, multiplied", (*maker).repeating},
	{"product of powers", (*maker).powers},
	{"floating point", (*maker).floating},
}

// Kinds returns the names of the kinds of formula, in the order that they take turns.
func Kinds() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.name
	}
	return names
}

type maker struct{ *rand.Rand }

func (m *maker) pick(options ...string) string { return options[m.IntN(len(options))] }

func (m *maker) between(lo, hi int) string { return strconv.Itoa(lo + m.IntN(hi-lo+1)) }

// fill picks a template, and draws each of its constants: K a factor, N an amount,
// S a small whole number, P an exponent, B a base, and R a rounding.
func (m *maker) fill(x string, templates ...string) string {
	var text strings.Builder
	for _, r := range m.pick(templates...) {
		switch r {
		case 'K':
			text.WriteString(m.pick(m.between(2, 12), m.between(1, 9)+"."+m.between(1, 9), "0."+m.between(1, 19)+"5",
				"("+m.between(1, 9)+"/"+m.between(2, 8)+")", m.between(0, 4)+m.pick(".25", ".5", ".75")))
		case 'N':
			text.WriteString(m.pick(m.between(1, 30), m.between(1, 20)+"0", m.between(1, 9)+"5", m.between(1, 5)+"00"))
		case 'S':
			text.WriteString(m.between(2, 9))
		case 'P':
			text.WriteString(m.pick("0.5", "0.6", "0.75", "0.8", "1.2", "1.25", "1.3", "1.5", "1.75", "1.8", "2.2", "2.5", "(1/3)"))
		case 'B':
			text.WriteString(m.pick("1.02", "1.03", "1.04", "1.05", "1.06", "1.07", "1.08", "1.1", "1.12", "1.15"))
		case 'R':
			text.WriteString(m.pick("floor", "floor", "round", "round", "ceil"))
		case 'X':
			text.WriteString(x)
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func (m *maker) polynomial(x string) string {
	return m.fill(x, "K*X + N", "K*X^2 + N", "K*X^2 + K*X", "K*X^2 + K*X + N", "K*X^3 - K*X^2 + N*X", "K*(X + S)^2", "X^3/N + K*X + N", "K*X*(X + S)")
}

func (m *maker) ratio(x string) string {
	return m.fill(x, "N*X/(X + N)", "100*X/(K*X + N)", "N + N*X/(X + N)", "100*N/(X + N)", "100*(X + S)/(X + N)", "K*X^2/(X + N)", "100*(1 - 1/(1 + K*X/100))")
}

func (m *maker) power(x string) string {
	return m.fill(x, "N*X^P", "K*X^P + N", "N*sqrt(X)", "N*sqrt(X + S) + N", "N*(X + S)^P", "K*X^P + K*X", "N*(X/10)^P")
}

func (m *maker) exponential(x string) string {
	return m.fill(x, "N*B^X", "N*B^(X - 1)", "N*B^X + N", "N*2^(X/(S + 3))", "K*X*B^X", "100*(1 - 0.9S^X)", "N*B^X + K*X")
}

func (m *maker) smooth(x string) string {
	return []func(string) string{m.polynomial, m.ratio, m.power, m.exponential}[m.IntN(4)](x)
}

// shown rounds a value as a game would display it.
func (m *maker) shown(body string) string {
	return m.fill(body, "R(X)", "R(X)", "R(X)", "R(X, 0.1)", "round(X, 0.01)")
}

func (m *maker) single(formula string) draft {
	return draft{formula: formula, ranges: []int{10 * (4 + m.IntN(7))}}
}

func (m *maker) stepped() draft {
	return m.single(m.fill(m.smooth("x"), "R(X, step = 5)", "R(X, 10)", "R(X, 25)", "R(X, 0.5)", "R(X, 0.25)", "R(X, 50)"))
}

func (m *maker) nested() draft {
	return m.single(m.pick(
		m.shown(m.smooth(m.fill("x", "floor(X/S)", "R(X/S)", "floor(2*X/3)"))),
		m.shown(m.fill(m.smooth("x"), "K*R(X)", "K*floor(X) + N")),
		m.shown(m.fill("x", "K*X + K*floor(X/S) + N", "K*R(K*X + N)", "X*floor(X/S)*K + N")),
	))
}

func (m *maker) pieces() draft {
	first, second := m.between(10, 25), m.between(35, 50)
	piece := func() string { return m.pick(m.fill("x", "K*X + N", "K*X", "K*X^2 + N"), m.smooth("x")) }
	body, most := m.smooth("x"), 60+10*m.IntN(5)
	limit := func(at string) string { return fmt.Sprintf("round(%s, step = 5)", strings.ReplaceAll(body, "x", at)) }
	return draft{formula: m.shown(m.pick(
		fmt.Sprintf("min(%s, %s)", body, limit(second)),
		fmt.Sprintf("max(%s, %s)", body, limit(first)),
		fmt.Sprintf("if x <= %s then %s else %s", second, piece(), piece()),
		fmt.Sprintf("if x <= %s then %s else if x <= %s then %s else %s", first, piece(), second, piece(), piece()),
		m.fill(second, "N + K*min(x, X) + K*max(x - X, 0)"),
	)), ranges: []int{most}}
}

func (m *maker) series() draft {
	return m.single(m.fill(m.smooth("k"),
		"sum([R(X) for k in 1..x])", "sum([R(X) for k in 1..x - 1])", "N + sum([R(X) for k in 1..x])",
		"floor(sum([floor(X) for k in 1..x])/4)", "R(sum([X for k in 1..x]))"))
}

func (m *maker) several() draft {
	if m.IntN(3) == 0 {
		return draft{formula: m.shown(m.fill("", "K*x + K*u + K*v + N", "K*x*u/v + S", "K*(x + S)*(u + S)/(v + N)", "x*(1 + u/100)*K + S*v",
			"K*x*sqrt(u*v)", "(K*x + u)*(1 + v/20)", "K*v*(x - u) + N")), ranges: []int{60, 40, 20}}
	}
	return draft{formula: m.shown(m.pick(
		m.fill("", "K*x*u + N", "K*x + K*u + N", "K*(x + N)*(u + S)", "N*x/(u + N)", "K*x^2/(x + u)", "K*x*B^u", "max(1, K*x - K*u)", "K*x*(1 + S*u/100)"),
		m.smooth(m.pick("(x + u)", "(x - u + 40)")),
		"("+m.fill("x", "K*X + N", "K*X^2", "N*sqrt(X)")+")*("+m.fill("u", "1 + X/N", "X/(X + N)", "B^X")+")",
		m.smooth("x")+" + "+m.fill("u", "K*X", "K*X^2", "S*floor(X/S)"),
	)), ranges: []int{60, 40}}
}

func (m *maker) lookup() draft {
	size := 3 + m.IntN(4)
	table := func(entries int, key string) string {
		texts := make([]string, entries)
		for i := range texts {
			texts[i] = m.fill("", "K")
		}
		return "[" + strings.Join(texts, ", ") + "][" + key + "]"
	}
	if m.IntN(4) == 0 {
		byDifference := table(2*size-1, "u - v + "+strconv.Itoa(size))
		return draft{formula: m.shown(m.fill(byDifference, "X*x", "10*X*(x + S)", "X*x + N")), ranges: []int{30, size, size}}
	}
	return draft{formula: m.shown(m.pick(
		table(size, "u")+"*("+m.smooth("x")+")",
		"10*"+table(size, "u")+" + "+m.smooth("x"),
		m.fill(table(size, "u"), "X*x + N"),
	)), ranges: []int{60, size}}
}

// chain rounds down after each step, as games that work in whole numbers do.
func (m *maker) chain() draft {
	first := m.fill("", "floor(x*u/S)", "floor(x*(u + 100)/100)", "floor(N0*x/(u + N))", "floor(x^2/S) + floor(u/S)", "floor((2*x + N)*u/100) + S")
	return draft{formula: m.fill(first, "floor(K*(X))", "floor(1.S*(X)) + S"), ranges: []int{100, 60}}
}

func (m *maker) fromOne() draft {
	return m.single(m.shown(m.fill("(x - 1)", "N + K*X", "N + K*X + K*X^2", "N + K*X^P", "N*(1 + S*X/100)", "N*B^X + K*X", "N + N*S*(X/99)^P")))
}

// corners joins two to four tidy points by power curves. The last corner is the last row.
func (m *maker) corners() draft {
	x, y, formula := 1, 10*m.IntN(40), ""
	for left := 1 + m.IntN(3); left > 0; left-- {
		run, rise := 5*(3+m.IntN(5))-x%5, 50*(2+m.IntN(16))
		curve := m.fill(fmt.Sprintf("((x - %d)/%d)", x, run), "X^P", "X^P", "(1 - (1 - X)^P)")
		if left == 1 { // a curve that levels off has no value beyond its end
			formula += fmt.Sprintf("%d + %d*((x - %d)/%d)^%s", y, rise, x, run, m.fill("", "P"))
		} else {
			formula += fmt.Sprintf("if x <= %d then %d + %d*%s else ", x+run, y, rise, curve)
		}
		x, y = x+run, y+rise
	}
	return draft{formula: m.fill(formula, "R(X)"), ranges: []int{x}}
}

func (m *maker) everyNth() draft {
	base := m.pick(m.fill("x", "K*X + N"), m.polynomial("x"), m.smooth("x"))
	return m.single(m.shown(m.fill(base,
		"X + (if x mod S == 0 then N else 0)", "X + (if x mod 10 == 0 then N else 0)", "(X)*(if x mod 5 == 0 then S else 1)", "X + S*(x mod S)")))
}

// steps has every row, as a table of the differences between levels does.
func (m *maker) steps() draft {
	total := m.fill(m.pick(m.exponential("x"), m.power("x"), m.fill("x", "K*X^3", "K*X^2 + K*X")), "R(X)")
	d := m.single(total + " - " + strings.ReplaceAll(total, "x", "(x - 1)"))
	d.isComplete = true
	return d
}

func (m *maker) repeating() draft {
	period, from := 3+m.IntN(4), m.pick("x", "(x - 1)")
	entries, value := make([]string, period), 0
	for i := range entries {
		value += 5 * (1 + m.IntN(4))
		entries[i] = strconv.Itoa(value)
	}
	place := fmt.Sprintf("(%s mod %d)", from, period)
	pattern := m.pick("["+strings.Join(entries, ", ")+"]["+place+" + 1]", m.fill(place, "(N + S*X)"))
	formula := fmt.Sprintf("floor(%s*%s^floor(%s/%d))", pattern, m.pick("1.5", "2", "2", "3", "5", "10"), from, period)
	return draft{formula: formula, ranges: []int{period * (6 + m.IntN(3))}}
}

func (m *maker) powers() draft {
	return draft{formula: m.shown(m.fill("", "K*x^P*u^P", "N*x^P/u^P", "K*x^P*u^P + N", "K*x*u^P")), ranges: []int{60, 40}}
}

// floating is read off a game that computes in floats, so that some halves fall the other way.
func (m *maker) floating() draft {
	percent, offset := float64(5+10*m.IntN(30)), float64(m.IntN(20))
	if m.IntN(2) == 0 {
		game := func(x []int64) float64 { return math.Round(float64(percent/100*float64(x[0])) + offset) }
		return draft{formula: fmt.Sprintf("round(%v*x/100 + %v)", percent, offset), ranges: []int{200}, game: game}
	}
	game := func(x []int64) float64 { return math.Round(float64(x[0])/(float64(x[1]+3)*percent/100)*100) / 100 }
	return draft{formula: fmt.Sprintf("round(100*x/((u + 3)*%v), 0.01)", percent), ranges: []int{60, 13}, game: game}
}
