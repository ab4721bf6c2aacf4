package num

import "testing"

func BenchmarkOperations(b *testing.B) {
	root := must(Int(2).Sqrt(96))
	for _, operands := range []struct {
		name string
		x, y Num
	}{
		{"whole", Int(1234), Int(57)},
		{"fraction", Frac(115, 36), Frac(7, 20)},
		{"irrational", root, root.Add(one)},
	} {
		x, y := operands.x, operands.y
		for _, op := range []struct {
			name string
			run  func()
		}{
			{"add", func() { x.Add(y) }},
			{"mul", func() { x.Mul(y) }},
			{"div", func() { _, _ = x.Div(y) }},
			{"compare", func() { x.Compare(y) }},
			{"floor", func() { x.Round(Floor) }},
			{"sqrt", func() { _, _ = x.Sqrt(96) }},
			{"ln", func() { _, _ = x.Ln(96) }},
			{"exp", func() { _, _ = y.Exp(96) }},
			{"pow", func() { _, _ = x.Pow(y, 96) }},
		} {
			b.Run(operands.name+"/"+op.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					op.run()
				}
			})
		}
	}
}

// BenchmarkWholeLoop times one addition, product and comparison, called directly.
func BenchmarkWholeLoop(b *testing.B) {
	var sum Num
	for i := range int64(b.N) {
		sum = sum.Add(Int(i & 7).Mul(Int(3)))
		if sum.Cmp(Num{}) < 0 {
			b.Fatal("the sum overflowed")
		}
	}
}
