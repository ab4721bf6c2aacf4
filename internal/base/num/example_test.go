package num_test

import (
	"fmt"

	"github.com/savant/savant/internal/base/num"
)

func Example() {
	rate, _ := num.Parse("1.15")
	fmt.Println(num.Int(100).Mul(rate).Round(num.Floor))

	root, _ := num.Int(2).Sqrt(96)
	fmt.Println(root.Decimal(10))

	above, _ := num.Int(1000).Ln(96)
	below, _ := num.Int(10).Ln(96)
	ratio, _ := above.Div(below)
	fmt.Println(ratio.Round(num.Floor))

	tail := num.FromTail(num.Tail{Lo: num.Int(25), HasLo: true, Mean: num.Frac(141, 5), HasMean: true})
	tail = tail.Add(num.Frac(1, 3))
	fmt.Println(tail, tail.Tail().Mean)
	// Output:
	// 115
	// 1.4142135624
	// 2 to 3
	// at least 76/3 428/15
}
