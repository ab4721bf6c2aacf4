package fuse_test

import (
	"testing"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// The values of fused code are compared with listing every roll in package eval. These are the laws of its form.
func TestWhichUsesShareAWalk(t *testing.T) {
	model, err := resolve.Source{}.Parse("pools", "p = pool(5, d6)\nq = pool(4, d8)\ngaps(dice) = count([n == 0 for face, n in faces(dice)])")
	if err != nil {
		t.Fatal(err)
	}
	for question, want := range map[string]struct{ walks, loops int }{
		"p":                                  {0, 0},
		"count_of(min(p), p)":                {1, 2},
		"count([x > sum(q) / 4 for x in p])": {2, 2},
		"largest_set(p) * longest_run(p)":    {1, 2},
		"largest_set(p) * largest_set(q)":    {2, 2},
		"pairs_won(p, q)":                    {1, 1},
		"successes(5, p) - count_of(1, p)":   {1, 1},
		"count([p[i] > q[i] for i in 1..4])": {1, 5},
		"{ hits = successes(5, p); ones = count_of(1, p); hits - 2 * ones }": {1, 1},
		"count_of(max(p), p)":                   {1, 2},
		"gaps(distinct(p))":                     {1, 1},
		"gaps([die for die in p if die > 2])":   {1, 1},
		"sum(highest(2, [d4, d6, d8, d8, d8]))": {1, 1},
	} {
		program, err := model.Compile(resolve.Request{Exprs: []string{question}})
		if err != nil {
			t.Fatal(err)
		}
		walks, loops := 0, 0
		ir.Walk(program.Queries[0].Body, func(e *ir.Expr) bool {
			if !e.IsFused() {
				return true
			}
			walks++
			for _, statement := range e.Args {
				if statement.Op == ir.OpAssign && statement.Args[0].Op == ir.OpBlock {
					loops++
				}
			}
			return false
		})
		if walks != want.walks || loops != want.loops {
			t.Errorf("%s has %d walks with %d loops, want %v", question, walks, loops, want)
		}
	}
}
