package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
)

// Name is how an input is written.
type Name struct {
	Text    string
	Choices []string // if it is not a number: the source text for each of the values 0, 1, 2, …
}

// How tightly a piece of text binds.
const (
	bindsLoosely = iota
	bindsAsSum
	bindsAsProduct
	bindsAsPower
	bindsAsAtom
)

// Text writes e in the language. Without names, the inputs are x0, x1 and so on.
func (e *Expr) Text(names []Name) string { return writer(names).within(e, bindsLoosely) }

func (e *Expr) String() string { return e.Text(nil) }

type writer []Name

func (w writer) within(e *Expr, needed int) string {
	text, binds := w.write(e)
	if binds < needed {
		return "(" + text + ")"
	}
	return text
}

func (w writer) write(e *Expr) (text string, binds int) {
	switch e.op {
	case opConstant:
		text = e.value.String()
		if strings.ContainsAny(text, "-/") {
			return text, bindsAsProduct
		}
		return text, bindsAsAtom
	case opInput:
		if w == nil {
			return "x" + strconv.Itoa(e.input), bindsAsAtom
		}
		return w[e.input].Text, bindsAsAtom
	case opAdd:
		return w.sum(e.args), bindsAsSum
	case opMul:
		return w.product(e.args, false), bindsAsProduct
	case opPow:
		return w.power(e)
	case opRound:
		if e.value == one {
			return w.call(e.mode.Function(), e.args[0]), bindsAsAtom
		}
		step, _ := e.value.Num().Terminating()
		if step == "" {
			step = e.value.String()
		}
		if len(step) == 1 && e.mode != num.Floor && e.mode != num.Ceil {
			step = "step = " + step // a bare digit could be taken for decimal places
		}
		return fmt.Sprintf("%s(%s, %s)", e.mode.Function(), e.args[0].Text(w), step), bindsAsAtom
	case opCases:
		return w.cases(e), bindsLoosely
	case opLookup:
		return w.lookup(e), bindsAsAtom
	case opSeries:
		return w.series(e), bindsAsAtom
	case opRecurrence:
		return w.recurrence(e), bindsLoosely
	}
	if e.name == "mod" {
		return w.within(e.args[0], bindsAsPower) + " mod " + w.within(e.args[1], bindsAsPower), bindsAsProduct
	}
	if inner := e.args[0]; e.name == "max" && inner.name == "min" && e.args[1].op == opConstant && inner.args[1].op == opConstant {
		return w.call("clamp", inner.args[0], e.args[1], inner.args[1]), bindsAsAtom
	}
	return w.call(e.name, e.args...), bindsAsAtom
}

func (w writer) call(name string, args ...*Expr) string { return name + "(" + w.list(args) + ")" }

func (w writer) list(items []*Expr) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text(w)
	}
	return strings.Join(texts, ", ")
}

func (w writer) sum(terms []*Expr) string {
	hasDecimals := slices.ContainsFunc(terms, func(term *Expr) bool {
		c, rest := term.asProduct()
		return len(rest) > 0 && c.D > 1 && max(c.N, -c.N) > 1 && c.prefersDecimal()
	})
	texts := make([]string, len(terms))
	for i, term := range terms {
		if term.op == opMul {
			texts[i] = w.product(term.args, hasDecimals)
		} else {
			texts[i] = w.within(term, bindsAsProduct)
		}
	}
	if lead := slices.IndexFunc(texts, func(text string) bool { return text[0] != '-' }); lead > 0 {
		texts = slices.Concat(texts[lead:lead+1], texts[:lead], texts[lead+1:])
	}
	text := texts[0]
	for _, term := range texts[1:] {
		if term[0] == '-' {
			text += " - " + term[1:]
		} else {
			text += " + " + term
		}
	}
	return text
}

// divisor returns what a factor with a negative exponent divides by, or nil.
func divisor(e *Expr) *Expr {
	if e.op != opPow || e.args[1].op != opConstant || e.args[1].value.N > 0 {
		return nil
	}
	return Pow(e.args[0], Constant(e.args[1].value.Neg()))
}

// product writes x / 4, or 0.25 * x among other decimals.
func (w writer) product(factors []*Expr, amongDecimals bool) string {
	var sign string
	var above, below []string
	for i, factor := range factors {
		r := factor.value
		switch under := divisor(factor); {
		case under != nil:
			below = append(below, w.within(under, bindsAsPower))
		case factor.op != opConstant || i > 0:
			above = append(above, w.within(factor, bindsAsPower))
		default:
			if r.N < 0 {
				sign, r = "-", r.Neg()
			}
			if r.D > 1 && (r.N == 1 && !amongDecimals || !r.prefersDecimal()) {
				below = append(below, Whole(r.D).String())
				r = Whole(r.N)
			}
			if r != one {
				above = append(above, r.String())
			}
		}
	}
	if len(above) == 0 {
		above = []string{"1"}
	}
	text := sign + strings.Join(above, " * ")
	switch len(below) {
	case 0:
		return text
	case 1:
		return text + " / " + below[0]
	}
	return text + " / (" + strings.Join(below, " * ") + ")"
}

func (w writer) power(e *Expr) (text string, binds int) {
	switch {
	case divisor(e) != nil:
		return w.product([]*Expr{e}, false), bindsAsProduct
	case e.args[1].is(Ratio{1, 2}):
		return w.call("sqrt", e.args[0]), bindsAsAtom
	}
	return w.within(e.args[0], bindsAsAtom) + "^" + w.within(e.args[1], bindsAsAtom), bindsAsPower
}

func (w writer) cases(e *Expr) string {
	var text strings.Builder
	for i, limit := range e.marks {
		relation := "<="
		if e.args[0].name == "mod" && limit.N == 0 {
			relation = "=="
		}
		fmt.Fprintf(&text, "if %s %s %v then %s else ", w.within(e.args[0], bindsAsSum), relation, limit, w.within(e.args[i+1], bindsAsSum))
	}
	return text.String() + e.args[len(e.args)-1].Text(w)
}

// lookup writes a list where the keys are consecutive whole numbers, and a case for each key otherwise.
func (w writer) lookup(e *Expr) string {
	key, entries := e.args[0], e.args[1:]
	var choices []string
	if key.op == opInput && w != nil {
		choices = w[key.input].Choices
	}
	if choices == nil && Consecutive(e.marks) {
		return "[" + w.list(entries) + "][" + Add(key, Int(1-e.marks[0].N)).Text(w) + "]"
	}
	arms := make([]string, len(entries))
	for i, mark := range e.marks {
		text := mark.String()
		if choices != nil {
			text = choices[mark.N]
		}
		arms[i] = fmt.Sprintf("%s == %s: %s", w.within(key, bindsAsSum), text, entries[i].Text(w))
	}
	return "case { " + strings.Join(arms, ", ") + " }"
}

// variable returns a name that no input has.
func (w writer) variable(name string) string {
	for slices.ContainsFunc(w, func(input Name) bool { return input.Text == name }) {
		name += name[:1]
	}
	return name
}

func (w writer) recurrence(e *Expr) string {
	v, counter := w.variable("v"), w.variable("k")
	return fmt.Sprintf("{ %s = %s; for %s in %v..%s { %[1]s = %[6]s }; %[1]s }",
		v, e.args[2].Text(w), counter, e.value, w.within(e.args[1], bindsAsSum), e.args[0].Text(writer{{Text: v}, {Text: counter}}))
}

func (w writer) series(e *Expr) string {
	counter := w.variable("k")
	return fmt.Sprintf("sum([%s for %s in %v..%s])",
		writer{{Text: counter}}.within(e.args[0], bindsAsSum), counter, e.value, w.within(e.args[1], bindsAsSum))
}
