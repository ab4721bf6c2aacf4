package sweep

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// The plain twin is a filter, a stable sort and a cut, in Go.
func TestSelectedRowsMatchAPlainSort(t *testing.T) {
	random, model := rand.New(rand.NewPCG(1, 2)), load(t)
	for range 40 {
		as, bs := 1+random.IntN(90), 1+random.IntN(90)
		m, skip, top, sign := 2+random.IntN(50), 2+random.IntN(4), random.IntN(3)*random.IntN(30), 1-2*random.IntN(2)
		key := fmt.Sprintf("(a * b + c) mod %d", m)
		layout := Layout{Pages: []string{"c=0,1"}, Rows: []string{fmt.Sprint("a=1..", as), fmt.Sprint("b=1..", bs)}, Columns: []string{"on"}}
		layout.Selection = Selection{Where: []string{fmt.Sprintf("(a + b) mod %d != 0", skip)}, Sort: []string{key}, Top: top}
		if sign < 0 {
			layout.Sort[0] = "-" + key
		}

		var want []string
		for c := range 2 {
			var rows [][3]int
			for i := range as * bs {
				if a, b := 1+i/bs, 1+i%bs; (a+b)%skip != 0 {
					rows = append(rows, [3]int{a, b, (a*b + c) % m})
				}
			}
			slices.SortStableFunc(rows, func(x, y [3]int) int { return sign * (x[2] - y[2]) })
			if top > 0 {
				rows = rows[:min(top, len(rows))]
			}
			for i, row := range rows {
				span := 0
				for (i == 0 || rows[i-1][0] != row[0]) && i+span < len(rows) && rows[i+span][0] == row[0] {
					span++
				}
				want = append(want, fmt.Sprintln(i == 0, c, row[0], row[1], span, row[2], row[0], row[2], row[0]+1))
			}
		}

		s, err := New(context.Background(), model, Query{Expressions: []string{key, "a + on"}}, layout, eval.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for l, err := range s.Table(context.Background(), report.Style{}, write.People).Lines {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintln(l.StartsPage, l.Page[0].Text, l.Keys[0].Text, l.Keys[1].Text, l.Spans[0],
				l.Cells[0].Text, l.Cells[1].Text, l.Cells[2].Text, l.Cells[3].Text))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%+v:\ngot  %.300s\nwant %.300s", layout, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}
