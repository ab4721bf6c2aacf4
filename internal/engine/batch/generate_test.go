package batch_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes random models from templates. In a template, N stands for a number, K for a small count, B for a condition, C for a chance,
// L for a list of numbers, P for a pool, T for a text, R for a record and S for a statement. @ and # are new variables,
// which the parts may read after an X and a Y.
type generator struct {
	*rand.Rand
	forms map[byte][]string
	names *int
	scope []string
	inner bool // inside a block, which has u, v and w to assign
}

var forms = map[byte][]string{
	'N': {
		"(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N mod N)", "(-N)", "(N ^ 2)", "(N ^ K)", "abs(N)", "sign(N)", "min(N, N)", "max(N, N)",
		"clamp(N, -5, N)", "floor(N / N)", "ceil(N / 4)", "trunc(N / 6)", "round(N / 2)", "round_even(N / 2)", "floor(N)", "round(N, step = 0.25)",
		"ceil(N, step = N)", "floor(sqrt(abs(N)))", "(if B then N else N)", "(B + N)", "case { B: N, B: 1 / 3, else: N }", "twice(N)", "costly(N, N)",
		"triangle(K)", "shared", "sum(L)", "len(L)", "max(L)", "min(L + [N])", "product(L)", "L[K]", "(L + [N, N])[2]", "[5, 0.5, 7, 9][K + 1]", "[N, B][1]", "(if B then [N, T] else [N, T])[1]", "R.p", "R.q",
		"count([B for _ in L])", "len(T)", "sum(P)", "largest_set(P)", "longest_run(P)", "pairs_won(P, P)", "count_of(K, P)", "[[1, 2], [3], [4, 5, 6]][K][1]",
		"sort([R, R, {q: N, p: N}])[1].q", "highest(1, [{z: N, a: N}, {z: N, a: N}])[1].a", "largest_set([R, R, R])",
		"[{id: \"x\", n: 2}, {id: \"y\", n: 0.3}][T].n", "{ u = N; v = N; w = L; S; S; u + v + sum(w) }",
	},
	'K': {"(floor(N) mod 4)", "clamp(floor(N), 0, 3)", "(if B then 1 else 2)"},
	'B': {
		"(N < N)", "(N <= N)", "(N == N)", "(N != N)", "(N >= 2)", "(B and B)", "(B or B)", "(not B)", "(N in L)", "(N in K..5)", "(N in [1, 2, 0.5])", "(T == T)",
		"(L == L)", "(R == R)", "any([X@ > N for @ in L])", "all([X@ > N for @ in L])", "(if B then B else B)",
	},
	'L': {
		"[N, N, N]", "[N]", "(K..K)", "(K..-2 step -2)", "(L + L)", "[X@ * N for @ in L]", "[X@ for @ in L if B]", "[X@ + j for @ in L for j in 1..K]", "sort(L)",
		"reverse(L)", "(if B then L else L)", "P", "[XY@ * # for @, # in faces(P)]", "[3, 1, 2]",
	},
	'P': {"pool(L)", "highest(K, P)", "lowest(K, P)", "(P + P)", "(P + L)", "cancel(P, P)", "distinct(P)", "(if B then P else P)"},
	'T': {`(if B then "x" else T)`, `"{K}"`, `"{(R)}"`, `(T + T)`, `max_text(T, T)`},
	'R': {"{p: N, q: N}", "(if B then R else R)", "(if B then {q: 1, p: 2} else R)", "(if B then {q: 4, p: 3} else {p: 3, q: 4})"},
	'S': {
		"u = u + N", "v = N - v", "w = w + [u]", "if len(w) > 0 then w[1] = N", "if B then { S } else { S }", "if u < v then { S; S }",
		"for X@ in L { S }", "for X@ in 1..K { u += @; S }", "for XY@, # in faces(P) { v += @ * #; S }", "for _ in 1..40 { u = (u * 3 + v) mod 1000 }",
	},
}

var leaves = map[byte][]string{
	'N': {"a", "b", "c", "a", "b", "c", "0", "1", "2", "7", "0.1", "(2 / 3)", "4611686018427387904", "3037000500"},
	'C': {"0.5", "30%"},
	'K': {"1", "2", "(floor(a) mod 3)"},
	'B': {"(a < b)", "(c > 1)", "true"},
	'L': {"[a, b]", "[1, 2, 2]", "(1..floor(c) mod 4)"},
	'P': {"pool([a, b, 1])", "pool([2, 2, 3])"},
	'T': {`"x"`, `"y"`},
	'R': {"{p: a, q: 1}", "{p: 3, q: 4}"},
	'S': {"u += 1", "v = u"},
}

var randomForms = map[byte][]string{
	'N': {
		"d6", "dice(K, 4)", "d(K + 1)", "4d6kh3", "3d8kl1", "uniform(-2, K)", "binomial(K, C)", "pick(L)", "pick([N, N], weights = [K + 1, C])", "explode(d4)",
		"explode(d(K + 2), [1, 2], K)", "reroll(N, 1)", "reroll_forever(d6, [1, 2])", "pick { C / 2: N, 10%: N, else: N }", "sum([N for _ in 1..K])",
		"max([d6 + N for _ in 1..K + 1])", "walk(K, C).x", "walk(K, C).turns", "(walk(K, 0.5).turns <= 2)", "branch(K)", "best(N)", "mean(d(K + 1))", "(stuck.x == 0)",
		"len(deal(2, K, [1, 1, 2, 3, 5, 8, 9])[2] + [1])", "planned(K).x", "pennies.score",
	},
	'C': {"(1 / (K + 1))", "clamp(N, 0, 1)", "(0.9 ^ 30)", "(1 / sqrt(K + 2))"},
	'B': {"chance(C)", "(d6 > K)"},
	'L': {"[d4 + X@ for @ in L]", "deal(2, 2, 1..6)[1]"},
	'P': {"pool(K, d4)", "pool(3, N)", "pool(2, explode(d3))", "draw(K, [1, 1, 2, 3, N])", "draw(2, [4, 5, 6], weights = [1, 2, K])", "reroll_lowest(1, P, d6)"},
	'T': {`pick(["x", "y"])`, `max_text(T, pool(2, pick(["x", "y"]))[1])`},
	'S': {"if chance(C) then { S }", "for X@ in 1..d3 { S }"},
}

const randomDefinitions = `best(roll()) = max(roll(), roll())
branch(n) = if n == 0 or chance(0.3) then d2 else branch(n - 1) + branch(n - 1)
process walk(start, p) {
  state x = start
  state seen = [false, false]
  until x <= 0 or turns >= 90 or all(seen)
  turn {
    if chance(p) then x -= 1 else x += 1 / 2
    if d20 == 1 then seen[d2] = true
  }
}
process stuck {
  state x = 1
  until x == 0
  turn { if x == 1 then x = pick([0, 0, 0, 0, 0, 0, 0, 1, 2]) }
}
process pennies {
  players "even", "odd"
  state score = 0
  until turns >= 2
  turn {
    at once {
      "even" chooses x in [0, 1]
      "odd" chooses y in [0, 1]
    }
    if x == y then score += x + d2
  }
  maximize score
}
process planned(start) {
  state x = start
  until x >= 8
  turn {
    choose step in [1, 2]
    x += if step == 1 then 2 else d4
  }
  minimize turns
}
`

func newGenerator(seed uint64, rolls bool) generator {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), forms: map[byte][]string{}, names: new(int)}
	maps.Copy(g.forms, forms)
	if rolls {
		for sort, own := range randomForms {
			g.forms[sort] = slices.Concat(forms[sort], own, own)
		}
	}
	return g
}

func (g generator) model() (model, question string) {
	model = `input a: number = 1
input b: number = 2
input c: number = 3
twice(x) = 2 * x + c
costly(x, y) = sum([floor(x / i) for i in 1..3 if i != y]) / (b - 1)
triangle(n) = if n <= 0 then a else n + triangle(n - 1)
max_text(x, y) = if x > y then x else y
`
	if g.forms['C'] != nil {
		model += randomDefinitions
	}
	model += "shared = " + strings.ReplaceAll(g.write('N', 2), "shared", "a") + "\n"
	return model, g.write("NNNNNBLPTR"[g.IntN(10)], 2+g.IntN(3))
}

func (g generator) write(sort byte, depth int) string {
	if depth == 0 || g.IntN(8) == 0 {
		if sort == 'N' && len(g.scope) > 0 && g.IntN(2) == 0 {
			return g.scope[g.IntN(len(g.scope))]
		}
		return leaves[sort][g.IntN(len(leaves[sort]))]
	}
	form := g.forms[sort][g.IntN(len(g.forms[sort]))]
	if strings.Contains(form, "u = N") {
		if g.inner {
			return g.write(sort, depth)
		}
		g.inner = true
		depth++
	}
	*g.names++
	first, second := fmt.Sprint("x", *g.names), fmt.Sprint("y", *g.names)
	outer := g
	var text strings.Builder
	for i, c := range []byte(form) {
		switch {
		case c == 'X':
			g.scope = append(slices.Clip(g.scope), first)
		case c == 'Y':
			g.scope = append(slices.Clip(g.scope), second)
		case c == '@':
			text.WriteString(first)
		case c == '#':
			text.WriteString(second)
		case g.forms[c] == nil:
			text.WriteByte(c)
		case c == 'L' || c == 'P' || c == 'K' && strings.HasSuffix(form[:i], "in 1.."): // the list of a loop cannot read the loop's variables
			text.WriteString(outer.write(c, depth-1))
		default:
			text.WriteString(g.write(c, depth-1))
		}
	}
	return text.String()
}
