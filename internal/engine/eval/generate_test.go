package eval_test

// A generator of small random models. Each piece comes as text, and as a
// closure that plays it in the plainest way, straight from the language's
// rules. The closures share no code with the engine.

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

// dice gives every possible run in turn, by replaying with the last roll that can change changed.
type dice struct {
	faces, sides []int
	next         int
}

func (d *dice) roll(sides int) int {
	if d.next == len(d.faces) {
		d.faces, d.sides = append(d.faces, 1), append(d.sides, sides)
	}
	d.next++
	return d.faces[d.next-1]
}

type tooManyRuns struct{}

// enumerate returns the chance of each result of play, among the runs that it keeps.
func enumerate(runsLeft *int, play func(*dice) (result int, kept bool)) map[int]*big.Rat {
	chances, total := map[int]*big.Rat{}, new(big.Rat)
	for d := (&dice{}); ; {
		*runsLeft--
		if *runsLeft < 0 {
			panic(tooManyRuns{})
		}
		d.next = 0
		if result, kept := play(d); kept {
			ways := big.NewInt(1)
			for _, sides := range d.sides {
				ways.Mul(ways, big.NewInt(int64(sides)))
			}
			chance := new(big.Rat).SetFrac(big.NewInt(1), ways)
			if chances[result] == nil {
				chances[result] = new(big.Rat)
			}
			chances[result].Add(chances[result], chance)
			total.Add(total, chance)
		}
		last := len(d.faces) - 1
		for last >= 0 && d.faces[last] == d.sides[last] {
			last--
		}
		if last < 0 {
			break
		}
		d.faces, d.sides = d.faces[:last+1], d.sides[:last+1]
		d.faces[last]++
	}
	for _, chance := range chances {
		chance.Quo(chance, total)
	}
	return chances
}

// run is one play's state. A call starts a new set of named values.
type run struct {
	*dice
	runsLeft *int
	defs     map[string]func(run) int
	named    map[string]int
	locals   map[string]int
}

func (r run) fresh() run {
	r.named = map[string]int{}
	return r
}

func (r run) lookUp(name string) int {
	if _, rolled := r.named[name]; !rolled {
		inner := r
		inner.locals = map[string]int{}
		r.named[name] = r.defs[name](inner)
	}
	return r.named[name]
}

type piece struct {
	text string
	play func(run) int
}

type generator struct {
	*rand.Rand
	names, functions []string // defined so far
	locals, owned    []string
	inFunction       bool
	serial           *int
}

func (g generator) newName(prefix string) string {
	*g.serial++
	return fmt.Sprint(prefix, *g.serial)
}

func (g generator) oneOf(names []string) string { return names[g.IntN(len(names))] }

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func mod3(a int) int { return (a%3 + 3) % 3 }

func (g generator) leaf() piece {
	switch kind := g.IntN(10); {
	case kind < 3 && len(g.locals) > 0:
		name := g.oneOf(g.locals)
		return piece{name, func(r run) int { return r.locals[name] }}
	case kind < 6 && !g.inFunction:
		name := g.oneOf(g.names)
		return piece{name, func(r run) int { return r.lookUp(name) }}
	case kind == 6:
		name := g.oneOf(g.names)
		return piece{name + "()", func(r run) int { return r.fresh().lookUp(name) }}
	case kind == 7:
		n := g.IntN(4)
		return piece{fmt.Sprint(n), func(run) int { return n }}
	}
	sides := 2 + g.IntN(2)
	return piece{fmt.Sprint("d", sides), func(r run) int { return r.roll(sides) }}
}

func (g generator) number(depth int) piece {
	if depth <= 0 {
		return g.leaf()
	}
	a, b := g.number(depth-1), g.number(depth-2)
	binary := func(format string, f func(x, y int) int) piece {
		return piece{fmt.Sprintf(format, a.text, b.text), func(r run) int { return f(a.play(r), b.play(r)) }}
	}
	switch g.IntN(18) {
	case 17:
		return g.weighted(a, b)
	case 16:
		return g.parts(a, b)
	case 0:
		return binary("(%s + %s)", func(x, y int) int { return x + y })
	case 1:
		return binary("(%s * -%s)", func(x, y int) int { return x * -y })
	case 2:
		return binary("(%s - %s)", func(x, y int) int { return x - y })
	case 3:
		return binary("floor(%s * %s / 3)", func(x, y int) int { return (x*y - mod3(x*y)) / 3 })
	case 4:
		return binary("max(%s, %s)", func(x, y int) int { return max(x, y) })
	case 5:
		return binary("min([%s, %s])", func(x, y int) int { return min(x, y) })
	case 6:
		return piece{"d(1 + " + a.text + " mod 3)", func(r run) int { return r.roll(1 + mod3(a.play(r))) }}
	case 7, 8:
		c := g.condition(depth - 1)
		return piece{fmt.Sprintf("(if %s then %s else %s)", c.text, a.text, b.text), func(r run) int {
			return []piece{b, a}[c.play(r)].play(r)
		}}
	case 9:
		return piece{fmt.Sprintf("pick { 1/4: %s, 1/2: %s, else: 0 }", a.text, b.text), func(r run) int {
			return []piece{a, b, b, {play: func(run) int { return 0 }}}[r.roll(4)-1].play(r)
		}}
	case 10:
		return g.comprehension(depth)
	case 11, 12:
		return g.block(depth)
	case 13:
		return g.replacement(a)
	case 14:
		// The die keeps the helper's argument random, whatever else it holds.
		name := g.oneOf(g.names)
		return piece{"advantage(" + name + "() + d2)", func(r run) int {
			return max(r.fresh().lookUp(name)+r.roll(2), r.fresh().lookUp(name)+r.roll(2))
		}}
	}
	if len(g.functions) == 0 {
		return a
	}
	name := g.oneOf(g.functions)
	return piece{name + "(" + a.text + ")", func(r run) int {
		inner := r.fresh()
		inner.locals = map[string]int{"x": a.play(r)}
		return r.defs[name](inner)
	}}
}

// weighted picks one item, or draws two, by weights of which one is itself rolled.
func (g generator) weighted(a, b piece) piece {
	count := 1 + g.IntN(2)
	text := []string{"pick(%s)", "sum(draw(2, %s))"}[count-1]
	text = fmt.Sprintf(text, fmt.Sprintf("[%s, 1, 1, 5], weights = [1/2, 1/2, (%s mod 3) / 2, 1]", a.text, b.text))
	return piece{text, func(r run) (total int) {
		items := []int{a.play(r), 1, 1, 5}
		tickets := append([]int{0, 1, 3, 3}, slices.Repeat([]int{2}, mod3(b.play(r)))...)
		for range count {
			taken := tickets[r.roll(len(tickets))-1]
			tickets = slices.DeleteFunc(tickets, func(ticket int) bool { return ticket == taken })
			total += items[taken]
		}
		return total
	}}
}

// parts reads a list or a record piece by piece.
func (g generator) parts(a, b piece) piece {
	form := g.IntN(3)
	text := []string{
		"{ %[1]s = [%[2]s, %[3]s]; %[1]s[1] * %[1]s[1] - %[1]s[2] }",
		"{ %[1]s = [%[2]s for %[1]si in 1..2]; %[1]s[1] * %[1]s[1] - %[1]s[2] }",
		"{ %[1]s = {x: %[2]s, y: %[3]s}; %[1]s.x * %[1]s.x - %[1]s.y }",
	}[form]
	return piece{fmt.Sprintf(text, g.newName("v"), a.text, b.text), func(r run) int {
		x := a.play(r)
		return x*x - []piece{b, a, b}[form].play(r)
	}}
}

// replacement calls a definition with `base` replaced by a die plus a value of the caller's.
func (g generator) replacement(a piece) piece {
	name, held, sides := g.oneOf(g.names), g.newName("v"), 1+g.IntN(2)
	added := []string{"1", "d2"}[sides-1]
	return piece{fmt.Sprintf("{ %s = %s; %s(base = %[1]s + %[4]s) }", held, a.text, name, added), func(r run) int {
		captured, inner := a.play(r), r.fresh()
		inner.defs = maps.Clone(r.defs)
		inner.defs["base"] = func(r run) int { return captured + r.roll(sides) }
		return inner.lookUp(name)
	}}
}

func (g generator) condition(depth int) piece {
	a, b := g.number(depth-1), g.number(depth-2)
	switch g.IntN(7) {
	case 0:
		return piece{"chance(1/3)", func(r run) int { return truth(r.roll(3) == 1) }}
	case 1:
		c := g.condition(depth - 1)
		return piece{fmt.Sprintf("(%s != %s and %s)", a.text, b.text, c.text), func(r run) int { return truth(a.play(r) != b.play(r) && c.play(r) == 1) }}
	case 2:
		return piece{fmt.Sprintf("1 < %s <= %s", a.text, b.text), func(r run) int { x := a.play(r); return truth(1 < x && x <= b.play(r)) }}
	case 3:
		return piece{fmt.Sprintf("prob(%s + d2 > 3) >= 1/2", a.text), func(r run) int {
			holds := enumerate(r.runsLeft, func(d *dice) (int, bool) {
				inner := r.fresh()
				inner.dice = d
				return truth(a.play(inner)+d.roll(2) > 3), true
			})[1]
			return truth(holds != nil && holds.Cmp(big.NewRat(1, 2)) >= 0)
		}}
	case 4:
		return piece{fmt.Sprintf("%s + %s >= 4", a.text, b.text), func(r run) int { return truth(a.play(r)+b.play(r) >= 4) }}
	}
	return piece{a.text + " > " + b.text, func(r run) int { return truth(a.play(r) > b.play(r)) }}
}

// counter returns how often a loop runs, and a generator that knows its variable.
func (g generator) counter() (name string, times piece, inner generator) {
	name, inner = g.newName("i"), g
	inner.locals = append(slices.Clip(g.locals), name)
	if g.IntN(2) == 0 {
		return name, piece{"2", func(run) int { return 2 }}, inner
	}
	a := g.leaf()
	return name, piece{"(" + a.text + " mod 3)", func(r run) int { return mod3(a.play(r)) }}, inner
}

func (g generator) comprehension(depth int) piece {
	name, times, inner := g.counter()
	item, wanted := inner.number(depth-2), inner.condition(0)
	form, step := "sum(%s)", func(total, item int) int { return total + item }
	if g.IntN(3) == 0 {
		form, step = "max(%s + [0])", func(total, item int) int { return max(total, item) }
	}
	list := fmt.Sprintf("[%s for %s in 1..%s if %s]", item.text, name, times.text, wanted.text)
	return piece{fmt.Sprintf(form, list), func(r run) (total int) {
		for i := range times.play(r) {
			r.locals[name] = i + 1
			if wanted.play(r) == 1 {
				total = step(total, item.play(r))
			}
		}
		return total
	}}
}

func (g generator) block(depth int) piece {
	g.owned = nil
	var lines []piece
	for range 1 + g.IntN(2) {
		name, start := g.newName("v"), g.leaf()
		lines = append(lines, piece{name + " = " + start.text, func(r run) int { r.locals[name] = start.play(r); return 0 }})
		g.locals, g.owned = append(slices.Clip(g.locals), name), append(g.owned, name)
	}
	last, extra := g.oneOf(g.owned), g.leaf()
	other, form := g.oneOf(g.owned), g.IntN(4)
	if form == 3 { // each variable is read twice, well inside the last line
		return sequence(append(lines, g.statement(depth), piece{
			fmt.Sprintf("%[1]s += d2; %[2]s += d3; 1 + (if %[1]s > %[2]s then %[1]s else %[2]s)", last, other),
			func(r run) int {
				r.locals[last] += r.roll(2)
				r.locals[other] += r.roll(3)
				return 1 + max(r.locals[last], r.locals[other])
			},
		}))
	}
	block := sequence(append(lines, g.statement(depth), g.statement(depth-1), piece{
		fmt.Sprintf([]string{"%[1]s + %[2]s", "%s + %s - %s", "{kept: %s + %s, other: %s}"}[form], last, extra.text, other),
		func(r run) int { return r.locals[last] + extra.play(r) - truth(form == 1)*r.locals[other] },
	}))
	if form == 2 {
		block.text = "(" + block.text + ").kept"
	}
	return block
}

func sequence(lines []piece) piece {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.text)
	}
	return piece{"{ " + strings.Join(texts, "; ") + " }", func(r run) (last int) {
		for _, line := range lines {
			last = line.play(r)
		}
		return last
	}}
}

func (g generator) statement(depth int) piece {
	switch kind := g.IntN(3); {
	case kind == 0 && depth > 0:
		c, yes, no := g.condition(1), g.statement(depth-1), g.statement(depth-2)
		return piece{fmt.Sprintf("if %s then { %s } else { %s }", c.text, yes.text, no.text), func(r run) int {
			return []piece{no, yes}[c.play(r)].play(r)
		}}
	case kind == 1 && depth > 0:
		name, times, inner := g.counter()
		var lines []piece
		if g.IntN(3) == 0 {
			temporary, e := g.newName("v"), inner.leaf()
			lines = []piece{{temporary + " = " + e.text, func(r run) int { r.locals[temporary] = e.play(r); return 0 }}}
			inner.locals = append(slices.Clip(g.locals), temporary, temporary)
		}
		body := sequence(append(lines, []piece{inner.statement(depth - 1), inner.statement(0)}[:1+g.IntN(2)]...))
		return piece{fmt.Sprintf("for %s in 1..%s %s", name, times.text, body.text), func(r run) int {
			for i := range times.play(r) {
				r.locals[name] = i + 1
				body.play(r)
			}
			return 0
		}}
	}
	name, e, form := g.oneOf(g.owned), g.number(g.IntN(2)), g.IntN(4)
	text := fmt.Sprintf([]string{"%s += %s", "%s -= %s", "%s = %s", "%s = max(%s, %[1]s)"}[form], name, e.text)
	return piece{text, func(r run) int {
		old, x := r.locals[name], e.play(r)
		r.locals[name] = []int{old + x, old - x, x, max(old, x)}[form]
		return 0
	}}
}

// program is a model, a question, and the true chance of each outcome.
type program struct {
	model, question string
	chances         map[int]*big.Rat
}

// randomProgram returns false if the program has too many runs to enumerate, or a condition that never holds.
func randomProgram(seed uint64) (p program, ok bool) {
	defer func() {
		if problem := recover(); problem != nil && problem != (tooManyRuns{}) {
			panic(problem)
		}
	}()
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), names: []string{"base"}, serial: new(int)}
	defs := map[string]func(run) int{"base": func(r run) int { return r.roll(2) }}
	p.model = "base = d2\nadvantage(roll()) = max(roll(), roll())\n"
	for range g.IntN(4) {
		if g.IntN(4) == 0 {
			inner := g
			inner.inFunction, inner.locals = true, []string{"x"}
			name, body := g.newName("f"), inner.number(1+g.IntN(2))
			p.model, defs[name], g.functions = p.model+name+"(x) = "+body.text+"\n", body.play, append(g.functions, name)
			continue
		}
		// Every definition uses `base`, so that any of them can be called with it replaced.
		name, body := g.newName("n"), g.number(g.IntN(3))
		p.model, g.names = p.model+name+" = "+body.text+" + base\n", append(g.names, name)
		defs[name] = func(r run) int { return body.play(r) + r.lookUp("base") }
	}
	question, shared := g.number(1+g.IntN(3)), g.oneOf(g.names)
	conditioned := g.IntN(4) == 0
	p.question = question.text + " + " + shared
	if conditioned {
		p.question += " given " + shared + " mod 2 == 0"
	}
	runsLeft := 1500
	p.chances = enumerate(&runsLeft, func(d *dice) (int, bool) {
		r := run{d, &runsLeft, defs, map[string]int{}, map[string]int{}}
		return question.play(r) + r.lookUp(shared), !conditioned || r.lookUp(shared)%2 == 0
	})
	return p, len(p.chances) > 0
}
