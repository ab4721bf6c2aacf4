package pool

import (
	"math/big"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/dist"
)

// Rank returns, for each face of a die, the weight of the rolls of n dice in which the k-th highest shows it.
// That die is below a face just when fewer than k dice reach the face.
func Rank(m *budget.Meter, die Stock, n, k int) []dist.Weight {
	var ways binomials
	var higher, lower powers
	s := newSchedule(&die, die.Faces, false, true)
	weights, all := make([]dist.Weight, len(die.Faces)), s.rests[0]
	var reached, atMost dist.Weight
	if !all.IsFloat() {
		m.NeedBits(float64(n) * float64(all.Bits()-1))
		atMost = all.Pow(int64(n))
	}
	roundings := 4*all.Roundings() + 4
	for i, weight := range die.Weights {
		if all.IsFloat() {
			weights[i] = rankChance(m, reached.Quo(all).Float64(), weight.Quo(all).Float64(), s.rests[i+1].Quo(all).Float64(), n, k, roundings)
			reached = reached.Add(weight)
			continue
		}
		reached = reached.Add(weight)
		higher.setBase(reached)
		lower.setBase(s.rests[i+1])
		below := dist.WeightOf(new(big.Int).Set(ways.fewer(m, n, k, &higher, &lower)))
		weights[i], atMost = atMost.Sub(below), below
	}
	return weights
}

// rankChance needs no subtraction: j < k dice are above the face, and at least k − j of the rest show it.
func rankChance(m *budget.Meter, above, at, below float64, n, k int, roundings int64) dist.Weight {
	total := dist.FloatWeight(0, 0)
	for j := 0; j < k && (j == 0 || above > 0); j++ {
		m.Spend(2 * n)
		higher := dist.FloatWeight(1, 0)
		if above > 0 {
			higher = binomialChance(way{left: n, k: j}, above, at+below, roundings)
		}
		total = total.Add(higher.Mul(binomialChance(way{left: n - j, k: k - j, orMore: true}, at/(at+below), below/(at+below), roundings)))
	}
	return dist.FloatWeight(max(total.Float64(), leastChance), total.Roundings())
}
