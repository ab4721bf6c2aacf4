package eval_test

// A generator of random questions about pools, in exact fractions of any size. As in
// generate_test.go, each piece comes as text, and as a closure that plays it from the rules.

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

type (
	rat  = *big.Rat
	rats = []*big.Rat
)

// table is one play: its dice, and the pools and variables that have their values.
type table struct {
	*dice
	pools   map[string]rats
	numbers map[string]rat
}

type phrase[T any] struct {
	text string
	play func(table) T
}

// listPhrase is a list, and its possible faces. They are nil for a die with no end.
type listPhrase struct {
	phrase[rats]
	faces rats
}

type diePhrase struct {
	phrase[rat]
	faces rats
}

func whole(n int) rat     { return big.NewRat(int64(n), 1) }
func plus(a, b rat) rat   { return new(big.Rat).Add(a, b) }
func minus(a, b rat) rat  { return new(big.Rat).Sub(a, b) }
func times(a, b rat) rat  { return new(big.Rat).Mul(a, b) }
func over(a, b rat) rat   { return new(big.Rat).Quo(a, b) }
func floor(a rat) rat     { return new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom())) }
func modulo(a, b rat) rat { return minus(a, times(b, floor(over(a, b)))) }
func larger(a, b rat) rat { return slices.MaxFunc(rats{a, b}, rat.Cmp) }
func lesser(a, b rat) rat { return slices.MinFunc(rats{a, b}, rat.Cmp) }

func highToLow(lists ...rats) rats {
	return slices.SortedFunc(slices.Values(slices.Concat(lists...)), func(a, b rat) int { return b.Cmp(a) })
}

func different(lists ...rats) rats {
	return slices.CompactFunc(highToLow(lists...), func(a, b rat) bool { return a.Cmp(b) == 0 })
}

func timesIn(list rats, face rat) (n int) {
	for _, item := range list {
		n += truth(item.Cmp(face) == 0)
	}
	return n
}

func reduced(list rats, total rat, by func(a, b rat) rat) rat {
	for _, item := range list {
		total = by(total, item)
	}
	return total
}

func fixed(x rat) phrase[rat] {
	return phrase[rat]{"(" + x.RatString() + ")", func(table) rat { return x }}
}

func unary[A, R any](format string, a phrase[A], f func(A) R) phrase[R] {
	return phrase[R]{fmt.Sprintf(format, a.text), func(t table) R { return f(a.play(t)) }}
}

func binary[A, B, R any](format string, a phrase[A], b phrase[B], f func(A, B) R) phrase[R] {
	return phrase[R]{fmt.Sprintf(format, a.text, b.text), func(t table) R {
		first := a.play(t)
		return f(first, b.play(t))
	}}
}

func variable(name string) phrase[rat] {
	return phrase[rat]{name, func(t table) rat { return t.numbers[name] }}
}

// family is a kind of dice.
type family int

const (
	smallDice      family = iota
	hugeDice              // around the limits of machine words
	endlessDice           // exploding dice and the results of processes, which the engine first knows as tails
	irrationalDice        // the oracle has floats for them, so they are only compared and matched
)

// The oracle follows an endless die until it has rolled so many times, which leaves out under 1/4^that of its chance.
const mostRolls = 6

const poolProcesses = `
process coin { state done = false; until done; turn { done = chance(3/4) } }
process two { state total = 0; until turns == 2; turn { total += d2 } }
`

type poolGenerator struct {
	*rand.Rand
	family family
	pools  []listPhrase
	locals []string
	serial *int
}

func pick[T any](g poolGenerator, options ...T) T { return options[g.IntN(len(options))] }

func (g poolGenerator) name() string {
	*g.serial++
	return fmt.Sprint("v", *g.serial)
}

func (g poolGenerator) with(locals ...string) poolGenerator {
	g.locals = slices.Concat(locals, locals, g.locals)
	return g
}

func (g poolGenerator) constant() rat {
	if g.family == hugeDice && g.IntN(2) == 0 {
		size := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), pick[uint](g, 30, 31, 32, 53, 62, 63, 64, 1400)))
		size = times(plus(size, whole(g.IntN(3)-1)), whole(pick(g, 1, 1, -1)))
		return pick(g, size, size, over(whole(1), size))
	}
	return pick(g, whole(0), whole(1), whole(1), whole(2), whole(2), whole(3), whole(4), whole(5), whole(-1), big.NewRat(1, 2), big.NewRat(-3, 2))
}

func evenDie(text string, faces ...rat) diePhrase {
	return diePhrase{phrase[rat]{text, func(t table) rat { return faces[t.roll(len(faces))-1] }}, different(faces)}
}

func endlessDie(text string, step int, last func(int) int) diePhrase {
	return diePhrase{phrase: phrase[rat]{text, func(t table) rat {
		for rolls := 0; ; rolls++ {
			if face := t.roll(4); face < 4 || rolls+1 == mostRolls {
				return whole(step*rolls + last(face))
			}
		}
	}}}
}

func (g poolGenerator) die() diePhrase {
	a, b := g.constant(), g.constant()
	root := func(n float64) rat { return new(big.Rat).SetFloat64(math.Sqrt(n)) }
	switch kind := g.IntN(6); {
	case g.family == endlessDice && kind < 2:
		return endlessDie("explode(d4)", 4, func(face int) int { return face })
	case g.family == endlessDice && kind < 4:
		return endlessDie("coin().turns", 1, func(int) int { return 1 })
	case g.family == endlessDice && kind < 5:
		return evenDie("two().total", whole(2), whole(3), whole(3), whole(4))
	case g.family == irrationalDice && kind < 4:
		return evenDie("sqrt(d4)", root(1), root(2), root(3), root(4))
	}
	return pick(g,
		evenDie("d2", whole(1), whole(2)),
		evenDie("d3", whole(1), whole(2), whole(3)),
		evenDie("d4", whole(1), whole(2), whole(3), whole(4)),
		evenDie("uniform(-1, 1)", whole(-1), whole(0), whole(1)),
		evenDie("reroll(d2, 1)", whole(1), whole(2), whole(2), whole(2)),
		evenDie(fmt.Sprintf("pick([%s, %s, %[2]s])", a.RatString(), b.RatString()), a, b, b),
		evenDie(fmt.Sprintf("(d2 * %s)", fixed(a).text), a, plus(a, a)))
}

// source returns a pool, a hand or a list of rolls.
func (g poolGenerator) source() listPhrase {
	die, other, n := g.die(), g.die(), 1+g.IntN(3)
	if die.faces == nil {
		n = min(n, 2)
	}
	rolled := func(t table, n int) (items rats) {
		for range n {
			items = append(items, die.play(t))
		}
		return highToLow(items)
	}
	both := facesOfBoth(die.faces, other.faces)
	switch g.IntN(7) {
	case 0:
		deck := rats{whole(1), whole(2), whole(2), whole(3), g.constant()}
		return listPhrase{phrase[rats]{fmt.Sprintf("draw(2, [1, 2, 2, 3, %s])", deck[4].RatString()), func(t table) rats {
			i := t.roll(5) - 1
			return highToLow(rats{deck[i], slices.Delete(slices.Clone(deck), i, i+1)[t.roll(4)-1]})
		}}, different(deck)}
	case 1:
		return listPhrase{phrase[rats]{"pool(d2, " + die.text + ")", func(t table) rats { return rolled(t, t.roll(2)) }}, die.faces}
	case 2, 3:
		format := pick(g, "pool([%s, %s])", "pool(pair(%s, %s))", "pool(1, %s) + pool(1, %s)", "{ kept = [%s]; kept += [%s]; pool(kept) }")
		return listPhrase{binary(format, die.phrase, other.phrase, func(a, b rat) rats { return highToLow(rats{a, b}) }), both}
	}
	return listPhrase{phrase[rats]{fmt.Sprintf("pool(%d, %s)", n, die.text), func(t table) rats { return rolled(t, n) }}, die.faces}
}

func facesOfBoth(a, b rats) rats {
	if a == nil || b == nil {
		return nil
	}
	return different(a, b)
}

// view returns a pool that is made from the named ones.
func (g poolGenerator) view(depth int) listPhrase {
	if depth == 0 || g.IntN(3) == 0 {
		return pick(g, g.pools...)
	}
	p, q, k, limit := g.view(depth-1), g.view(0), g.IntN(3), g.constant()
	cut := func(name string, f func(rats) rats) listPhrase {
		return listPhrase{unary(fmt.Sprint(name, "(", k, ", %s)"), p.phrase, f), p.faces}
	}
	switch g.IntN(10) {
	case 0:
		return cut("highest", func(l rats) rats { return l[:min(k, len(l))] })
	case 1:
		return cut("lowest", func(l rats) rats { return l[max(0, len(l)-k):] })
	case 2:
		return cut("drop_highest", func(l rats) rats { return l[min(k, len(l)):] })
	case 3:
		return cut("drop_lowest", func(l rats) rats { return l[:max(0, len(l)-k)] })
	case 4:
		return listPhrase{unary("distinct(%s)", p.phrase, func(l rats) rats { return different(l) }), p.faces}
	case 5:
		return listPhrase{binary("(%s + %s)", p.phrase, q.phrase, func(a, b rats) rats { return highToLow(a, b) }), facesOfBoth(p.faces, q.faces)}
	case 6:
		return listPhrase{binary("cancel(%s, %s)", p.phrase, q.phrase, func(a, b rats) (left rats) {
			for _, face := range different(a) {
				left = append(left, slices.Repeat(rats{face}, max(0, timesIn(a, face)-timesIn(b, face)))...)
			}
			return left
		}), facesOfBoth(p.faces, q.faces)}
	case 7:
		return listPhrase{unary("pool([x for x in %s if x <= "+fixed(limit).text+"])", p.phrase, func(l rats) rats {
			return slices.DeleteFunc(slices.Clone(l), func(x rat) bool { return x.Cmp(limit) > 0 })
		}), p.faces}
	}
	mapped := func(l rats) (items rats) {
		for _, x := range l {
			items = append(items, minus(whole(1), x))
		}
		return highToLow(items)
	}
	return listPhrase{unary("pool([1 - x for x in %s])", p.phrase, mapped), mapped(p.faces)}
}

// oneDie returns a number that some die of a pool shows, or else a constant.
func (g poolGenerator) oneDie() phrase[rat] {
	p, k, c := g.view(1).phrase, 1+g.IntN(2), g.constant()
	ranked := func(format string, at func(n int) int) phrase[rat] {
		return unary(fmt.Sprintf("(if len(%%s) >= %d then %s else 0)", k, format), p, func(l rats) rat {
			if len(l) < k {
				return whole(0)
			}
			return l[at(len(l))]
		})
	}
	sure := pick(g, g.pools...).phrase
	return pick(g,
		unary("max(%s)", sure, func(l rats) rat { return l[0] }),
		unary("min(%s)", sure, func(l rats) rat { return l[len(l)-1] }),
		unary("%s[1]", sure, func(l rats) rat { return l[0] }),
		unary("sort(%s)[1]", sure, func(l rats) rat { return l[len(l)-1] }),
		unary("max(%s + ["+c.RatString()+"])", p, func(l rats) rat { return reduced(l, c, larger) }),
		unary("min(["+c.RatString()+"] + %s)", p, func(l rats) rat { return reduced(l, c, lesser) }),
		ranked(fmt.Sprintf("%%[1]s[%d]", k), func(int) int { return k - 1 }),
		ranked(fmt.Sprintf("sort(%%[1]s)[%d]", k), func(n int) int { return n - k }))
}

// tally returns a number that only the order of the dice and their matches decide.
func (g poolGenerator) tally(depth int) phrase[rat] {
	p, face := g.view(2).phrase, fixed(g.constant())
	if g.IntN(2) == 0 {
		face = g.oneDie()
	} else if depth > 0 && g.IntN(3) == 0 {
		face = g.tally(depth - 1)
	}
	overFaces := func(format string, step func(total, n int) int, start int) phrase[rat] {
		return unary(format, p, func(l rats) rat {
			total := start
			for _, face := range different(l) {
				total = step(total, timesIn(l, face))
			}
			return whole(total)
		})
	}
	name, order := g.name(), g.order()
	return pick(g,
		unary("len(%s)", p, func(l rats) rat { return whole(len(l)) }),
		binary("count_of(%s, %s)", face, p, func(f rat, l rats) rat { return whole(timesIn(l, f)) }),
		binary("(0 + (%s in %s))", face, p, func(f rat, l rats) rat { return whole(min(1, timesIn(l, f))) }),
		binary("count(["+name+" "+order.text+" %s for "+name+" in %s])", face, p, func(f rat, l rats) rat {
			return reduced(l, whole(0), func(total, x rat) rat { return plus(total, whole(truth(order.holds(x.Cmp(f))))) })
		}),
		binary("(0 + (%s "+order.text+" %s))", g.oneDie(), face, func(a, b rat) rat { return whole(truth(order.holds(a.Cmp(b)))) }),
		g.pairs(order),
		overFaces("largest_set(%s)", func(best, n int) int { return max(best, n) }, 0),
		overFaces("sets(2, %s)", func(sets, n int) int { return sets + truth(n >= 2) }, 0),
		overFaces("len(subpools(%s))", func(ways, n int) int { return ways * (n + 1) }, 1),
		binary("pairs_won(%s, %s)", p, g.view(1).phrase, func(a, b rats) rat {
			won := 0
			for i := range min(len(a), len(b)) {
				won += truth(a[i].Cmp(b[i]) > 0)
			}
			return whole(won)
		}))
}

// pairs returns a count for which each die of one pool is compared with all those of another.
func (g poolGenerator) pairs(order ordering) phrase[rat] {
	form := g.IntN(5)
	format := strings.NewReplacer("X", g.name(), "Y", g.name(), "T", g.name(), "?", order.text).Replace([]string{
		"count([X ? Y for X in %s for Y in %s])",
		"{ T = 0; for X in %s { for Y in %s { if X ? Y then T += 1 } }; T }",
		"count([any([X ? Y for Y in %[2]s]) for X in %[1]s])",
		"len([X for X in %s if all([not (X ? Y) for Y in %s])])",
		"count([X in %[2]s for X in %[1]s])",
	}[form])
	return binary(format, g.view(1).phrase, g.view(1).phrase, func(xs, ys rats) rat {
		total := 0
		for _, x := range xs {
			n := 0
			for _, y := range ys {
				n += truth(order.holds(x.Cmp(y)))
			}
			total += []int{n, n, min(n, 1), truth(n == 0), min(timesIn(ys, x), 1)}[form]
		}
		return whole(total)
	})
}

type ordering struct {
	text  string
	holds func(sign int) bool
}

func (g poolGenerator) order() ordering {
	text := pick(g, "<", "<=", "==", "!=", ">=", ">")
	return ordering{text, func(sign int) bool {
		return sign != 0 && text == "!=" || text != "!=" && strings.Contains(text, []string{"<", "=", ">"}[sign+1])
	}}
}

// formula returns arithmetic on the variables at hand and, now and then, on what the pools come to.
func (g poolGenerator) formula(depth int) phrase[rat] {
	if depth <= 0 {
		switch kind := g.IntN(12); {
		case kind == 0:
			return g.oneDie()
		case kind < 9 && len(g.locals) > 0:
			return variable(pick(g, g.locals...))
		}
		return fixed(g.constant())
	}
	a, b, test := g.formula(depth-1), g.formula(depth-2), g.test(depth-1)
	return pick(g,
		binary("(%s + %s)", a, b, plus), binary("(%s - %s)", a, b, minus), binary("(%s * %s)", a, b, times),
		binary("max(%s, %s)", a, b, larger), binary("min(%s, %s)", a, b, lesser),
		binary("(%s / (1 + abs(%s)))", a, b, func(x, y rat) rat { return over(x, plus(whole(1), new(big.Rat).Abs(y))) }),
		unary("floor(%s / 2)", a, func(x rat) rat { return floor(over(x, whole(2))) }),
		unary("ceil(%s, 2)", a, func(x rat) rat { return plus(x, modulo(minus(whole(0), x), whole(2))) }),
		unary("(%s mod -2)", a, func(x rat) rat { return modulo(x, whole(-2)) }),
		unary("clamp(%s, -1, 3)", a, func(x rat) rat { return larger(whole(-1), lesser(x, whole(3))) }),
		unary("(%s)^2", a, func(x rat) rat { return times(x, x) }),
		binary("(if %s then %s else 0)", test, a, func(holds bool, x rat) rat { return times(x, whole(truth(holds))) }))
}

func (g poolGenerator) test(depth int) phrase[bool] {
	a, order := g.formula(depth), g.order()
	if g.IntN(6) == 0 {
		return unary("%s not in 1..5 step 2", a, func(x rat) bool { return timesIn(rats{whole(1), whole(3), whole(5)}, x) == 0 })
	}
	return binary("%s "+order.text+" %s", a, g.formula(0), func(x, y rat) bool { return order.holds(x.Cmp(y)) })
}

// step returns a statement that changes one of the totals.
func (g poolGenerator) step(totals []string) phrase[bool] {
	total, x, form := pick(g, totals...), g.formula(g.IntN(2)), g.IntN(6)
	format := []string{"%s += %s", "%s += %s", "%s -= %s", "%s = %s", "%s = max(%s, %[1]s)", "%s = %s - 2 * %[1]s"}[form]
	change := phrase[bool]{fmt.Sprintf(format, total, x.text), func(t table) bool {
		old, by := t.numbers[total], x.play(t)
		t.numbers[total] = rats{plus(old, by), plus(old, by), minus(old, by), by, larger(old, by), minus(by, plus(old, old))}[form]
		return true
	}}
	if g.IntN(2) == 0 {
		return change
	}
	test := g.test(0)
	return phrase[bool]{"if " + test.text + " then " + change.text, func(t table) bool { return test.play(t) && change.play(t) }}
}

// loop returns a block with a loop over the dice of a pool, from either end, or over the faces of one or two.
func (g poolGenerator) loop() phrase[rat] {
	totals, names := []string{g.name(), g.name()}[:1+g.IntN(2)], []string{g.name()}
	p, q, start := g.view(1), g.view(1), g.constant()
	list, rows := p.text, func(t table) (rows []rats) {
		for _, x := range p.play(t) {
			rows = append(rows, rats{x})
		}
		return rows
	}
	switch faces, kind := facesOfBoth(p.faces, q.faces), g.IntN(5); {
	case kind == 0:
		list, rows = "sort("+p.text+")", func(fromTop func(table) []rats) func(table) []rats {
			return func(t table) []rats {
				all := fromTop(t)
				slices.Reverse(all)
				return all
			}
		}(rows)
	case kind > 1 && faces != nil:
		list, names = "faces("+p.text+", "+q.text+")", append(names, g.name(), g.name())
		if kind > 2 {
			list, names, faces = "faces("+p.text+")", names[:2], p.faces
		}
		rows = func(t table) (rows []rats) {
			for _, face := range faces {
				rows = append(rows, rats{face, whole(timesIn(p.play(t), face)), whole(timesIn(q.play(t), face))})
			}
			return rows
		}
	}
	var steps []phrase[bool]
	var lines []string
	for range 1 + g.IntN(3) {
		steps = append(steps, pick(g, g, g.with(names[0]), g.with(names...), g.with(names...), g.with(names...).with(totals[0])).step(totals))
		lines = append(lines, steps[len(steps)-1].text)
	}
	result := g.with(totals...).formula(pick(g, 0, 0, 0, 1))
	text := fmt.Sprintf("{ %s = %s; for %s in %s { %s }; %s }",
		strings.Join(totals, " = "+start.RatString()+"; "), start.RatString(), strings.Join(names, ", "), list, strings.Join(lines, "; "), result.text)
	return phrase[rat]{text, func(t table) rat {
		for _, total := range totals {
			t.numbers[total] = start
		}
		for _, row := range rows(t) {
			for i, name := range names {
				t.numbers[name] = row[i]
			}
			for _, step := range steps {
				step.play(t)
			}
		}
		return result.play(t)
	}}
}

func (g poolGenerator) number() phrase[rat] {
	if g.family == irrationalDice || g.IntN(3) == 0 {
		return g.tally(1)
	}
	name, p := g.name(), g.view(1).phrase
	item := g.with(name).formula(1)
	items := phrase[rats]{fmt.Sprintf("[%s for %s in %s]", item.text, name, p.text), func(t table) (items rats) {
		for _, x := range p.play(t) {
			t.numbers[name] = x
			items = append(items, item.play(t))
		}
		return items
	}}
	return pick(g, g.loop(), g.loop(), g.loop(), g.oneDie(),
		unary("sum(%s)", p, func(l rats) rat { return reduced(l, whole(0), plus) }),
		unary("sum(%s)", items, func(l rats) rat { return reduced(l, whole(0), plus) }),
		unary("product(%s)", items, func(l rats) rat { return reduced(l, whole(1), times) }),
		unary("max(%s + [0])", items, func(l rats) rat { return reduced(l, whole(0), larger) }))
}

// poolProgram is a model, a number, and the chance of each of its outcomes.
type poolProgram struct {
	model, number string
	outcomes      rats
	chances       map[int]*big.Rat
}

// randomPoolProgram returns false if the program has too many runs to enumerate.
func randomPoolProgram(seed uint64, kind family) (p poolProgram, ok bool) {
	defer func() {
		if problem := recover(); problem != nil && problem != (tooManyRuns{}) {
			panic(problem)
		}
	}()
	g := poolGenerator{Rand: rand.New(rand.NewPCG(seed, uint64(kind))), family: kind, serial: new(int)}
	p.model = poolProcesses + "pair(x, y) = [x, y]\n"
	for _, name := range []string{"p", "q"}[:1+g.IntN(2)] {
		source := g.source()
		p.model += name + " = " + source.text + "\n"
		g.pools = append(g.pools, listPhrase{phrase[rats]{name, func(t table) rats {
			if t.pools[name] == nil {
				t.pools[name] = source.play(t)
			}
			return t.pools[name]
		}}, source.faces})
	}
	number := g.number()
	if g.IntN(3) == 0 {
		number = pick(g, binary("(%s - %s)", number, g.number(), minus), binary("min(%s, %s)", number, fixed(g.constant()), lesser))
	}
	runsLeft, known := 700, map[string]int{}
	p.number, p.chances = number.text, enumerate(&runsLeft, func(d *dice) (int, bool) {
		x := number.play(table{d, map[string]rats{}, map[string]rat{}})
		if _, isKnown := known[x.String()]; !isKnown {
			known[x.String()], p.outcomes = len(p.outcomes), append(p.outcomes, x)
		}
		return known[x.String()], true
	})
	return p, true
}
