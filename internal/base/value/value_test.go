package value

import (
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
)

func randomValue(rng *rand.Rand, depth int) Value {
	switch rng.IntN(4 + 2*min(depth, 1)) {
	case 0:
		return Number(num.Frac(rng.Int64N(5)-2, 1+rng.Int64N(2)))
	case 1:
		return Number(num.Int(1 << 62).Mul(num.Int(4 + rng.Int64N(2))))
	case 2:
		return Bool(rng.IntN(2) == 0)
	case 3:
		return Text([]string{"a", "b"}[rng.IntN(2)])
	case 4:
		return List([]Value{randomValue(rng, depth-1), randomValue(rng, depth-1)}[:rng.IntN(3)])
	}
	return Record(NewShape("x"), []Value{randomValue(rng, depth-1)})
}

func TestSamenessOrderAndHashAgreeWithTheWrittenForm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		a, b, c := randomValue(rng, 2), randomValue(rng, 2), randomValue(rng, 2)
		same := a.Literal() == b.Literal()
		if Same(a, b) != same || (Cmp(a, b) == 0) != same || same && a.Hash() != b.Hash() {
			t.Fatalf("%s and %s: Same %v, Cmp %d", a.Literal(), b.Literal(), Same(a, b), Cmp(a, b))
		}
		if Cmp(a, b) != -Cmp(b, a) || Cmp(a, b) < 0 && Cmp(b, c) < 0 && Cmp(a, c) >= 0 {
			t.Fatalf("no total order on %s, %s, %s", a, b, c)
		}
	}
}

func TestValuesThatAreOnlyAlikeComeTogetherInOrder(t *testing.T) {
	row := []Value{Int(1), Int(2)}
	table := Rows(RowShape("hp", "mp"), [][]Value{row})
	alike := []Value{
		table,
		List(table.Items()),
		List([]Value{Record(NewShape("hp", "mp"), row)}),
		List([]Value{Record(NewShape("mp", "hp"), []Value{Int(2), Int(1)})}),
	}
	above := List([]Value{Record(NewShape("hp", "mp"), []Value{Int(1), Int(3)})})
	for i, a := range alike {
		for j, b := range alike {
			if !Alike(a, b) || Same(a, b) != (i == j) || Cmp(a, b) != -Cmp(b, a) {
				t.Errorf("values %d and %d: Alike %v, Same %v, Cmp %d", i, j, Alike(a, b), Same(a, b), Cmp(a, b))
			}
		}
		if Alike(a, above) || Cmp(a, above) >= 0 {
			t.Errorf("value %d is not below %s", i, above)
		}
	}
	if !Same(table, Rows(RowShape("hp", "mp"), [][]Value{row})) {
		t.Error("a table differs from its copy")
	}
}

func TestTableNumbersTuplesAsAMapDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	table, twin := NewTable(2), map[string]int{}
	for i := range 20000 {
		if i%7000 == 0 {
			table.Reset()
			clear(twin)
		}
		tuple := []Value{randomValue(rng, 1), Int(rng.Int64N(40))}
		key := List(tuple).Literal()
		want, seen := twin[key]
		if !seen {
			want = len(twin)
			twin[key] = want
		}
		_, found := table.Find(tuple)
		if got, isNew := table.Add(tuple); got != want || isNew == seen || found != seen {
			t.Fatalf("%s is row %d (new %v), want %d", key, got, isNew, want)
		}
	}
}
