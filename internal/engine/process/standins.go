package process

// The mean of `cost * turns` or `turns^2`, and the variance of `cost + turns`, depend
// only on the totals' means and covariances. So if nothing else is asked of them,
// a few exact outcomes with the same moments can stand in for their endless
// distribution, and the evaluator does ordinary arithmetic on those.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// standIns returns outcomes with the given means and covariances, of which each row ends at the diagonal.
//
// The covariances are factored as L D L', so that the totals are their means plus L times uncorrelated
// noises with the variances D. One of the n noises is picked, and is given n times its variance, d.
// It is -1 or d, at odds of d to 1, which has that variance and the mean 0, and needs no square root.
func standIns(means []num.Num, covariances [][]num.Num) (totals [][]num.Num, chances []num.Num) {
	one, n := num.Int(1), int64(len(means))
	for k := range means {
		variance := covariances[k][k].Max(num.Num{}) // below 0 only by rounding
		slopes := make([]num.Num, len(means))
		for i := k; i < len(means) && !variance.IsZero(); i++ {
			slopes[i], _ = covariances[i][k].Div(variance)
			for j := k + 1; j <= i; j++ {
				covariances[i][j] = covariances[i][j].Sub(slopes[i].Mul(covariances[j][k]))
			}
		}
		d := variance.Mul(num.Int(n))
		rare, _ := num.Frac(1, n).Div(one.Add(d))
		totals = append(totals, moved(means, slopes, one.Neg()), moved(means, slopes, d))
		chances = append(chances, rare.Mul(d), rare)
	}
	return totals, chances
}

func moved(means, slopes []num.Num, noise num.Num) []num.Num {
	totals := slices.Clone(means)
	for i, slope := range slopes {
		totals[i] = totals[i].Add(slope.Mul(noise))
	}
	return totals
}
