package optimise_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// linked returns the nodes of each definition that the question runs.
func linked(t *testing.T, text, question string) (nodes []*ir.Expr) {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{question}})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[*ir.Def]bool{}
	var visit func(e *ir.Expr) bool
	visit = func(e *ir.Expr) bool {
		if nodes = append(nodes, e); e.Def != nil && !seen[e.Def] {
			seen[e.Def] = true
			ir.Walk(e.Def.Body, visit)
		}
		return true
	}
	ir.Walk(program.Queries[0].Body, visit)
	return nodes
}

func count(nodes []*ir.Expr, op ir.Op) (n int) {
	for _, e := range nodes {
		if e.Op == op {
			n++
		}
	}
	return n
}

func TestANamedRollGetsAVariableOnlyIfItIsShared(t *testing.T) {
	const model = "attack = d20\nhit = attack > 10\ncrit = attack == 20\nbonus = d4"
	for question, variables := range map[string]int{
		"hit + bonus":               0,
		"hit + crit()":              0,
		"hit + mean(attack)":        0,
		"hit + crit":                1,
		"hit + hit":                 1,
		"hit + hit + crit + bonus":  2,
		"[bonus * i for i in 1..2]": 1,
	} {
		nodes, got := linked(t, model, question), 0
		for _, e := range nodes {
			if e.Op == ir.OpAssign && e.Var.Lazy {
				got++
			}
		}
		if got != variables || count(nodes, ir.OpName) > 0 {
			t.Errorf("%s has %d variables and %d bare names, want %d and none", question, got, count(nodes, ir.OpName), variables)
		}
	}
}

func TestALongChainIsWrittenOutOnce(t *testing.T) {
	const links = 1000
	var model strings.Builder
	model.WriteString("base = d2\nx0 = d6\n")
	for i := range links {
		fmt.Fprintf(&model, "x%d = max(x%d, d6) + base\n", i+1, i)
	}
	if got := count(linked(t, model.String(), fmt.Sprint("x", links)), ir.OpDice); got != links+2 {
		t.Errorf("the program has %d dice, want %d", got, links+2)
	}
}

func TestIndependentPassesBecomeOneSum(t *testing.T) {
	for question, sums := range map[string]int{
		"sum([d6 for i in 1..9])":                                                             1,
		"{ a = 0; b = 0; for i in 1..9 { a += d6; b += d8 }; a * b }":                         2,
		"{ a = 0; b = 0; for i in 1..9 { if chance(1/2) then a += d6 else b += d8 }; a > b }": 1,
	} {
		if nodes := linked(t, "", question); count(nodes, ir.OpTimes) != sums || count(nodes, ir.OpFor) > 0 {
			t.Errorf("%s has %d sums and %d loops, want %d and none", question, count(nodes, ir.OpTimes), count(nodes, ir.OpFor), sums)
		}
	}
}
