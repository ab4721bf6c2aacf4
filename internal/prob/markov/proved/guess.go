package proved

// Two guesses that save many sweeps. Neither is trusted.

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// addMargin raises the upper bounds, once the lower ones have settled.
//
// The slack of an upper bound adds up along the longest way out, which a plan may
// draw out far beyond the best one. So the bounds get a margin that falls along the
// order of the sweep. A run that drifts that way gives up more margin at each step than it takes slack.
func (s *Sweeps) addMargin() {
	const sweepsPerMargin, mostMargin = 16, 2e-11
	const slacksPerBlock, floorsInMargin = 32, 256
	s.stillFor++
	if s.stillFor%sweepsPerMargin != 1 || s.margin > mostMargin || s.nodes.Blocks < fewBlocks {
		return
	}
	s.margin = max(2*s.margin, slacksPerBlock*slack*float64(min(s.done, s.nodes.Blocks)))
	for block := range s.nodes.Blocks {
		share := s.margin * float64(block+1) / float64(s.nodes.Blocks)
		s.nodes.Each(block, func(b *Bounds) { b.Hi += share * (b.Hi + s.floor*floorsInMargin/slack) })
	}
	s.snapshots = s.snapshots[:0]
}

func (s *Sweeps) each(visit func(i int, b *Bounds)) (count int) {
	for block := range s.nodes.Blocks {
		s.nodes.Each(block, func(b *Bounds) {
			visit(count, b)
			count++
		})
	}
	return count
}

// extrapolate takes a snapshot of the bounds. Once it has enough, they leap to the
// combination of those that would move least, which cancels the modes that are
// slowest to fade. This is reduced rank extrapolation (Eddy, 1979).
func (s *Sweeps) extrapolate() {
	const snapshots, mostNodes = 8, 1 << 19
	count := s.each(func(int, *Bounds) {})
	if count > mostNodes || count < snapshots {
		return
	}
	taken := len(s.snapshots)
	s.snapshots = resized(s.snapshots[:cap(s.snapshots)], snapshots)[:taken+1]
	snapshot := resized(s.snapshots[taken], count)
	s.each(func(i int, b *Bounds) { snapshot[i] = *b })
	s.snapshots[taken] = snapshot
	if len(s.snapshots) < snapshots {
		return
	}
	if weights := s.leapWeights(); weights != nil {
		s.each(func(i int, b *Bounds) {
			last := *b
			for k, weight := range weights {
				*b = b.Plus(weight, Bounds{s.snapshots[k+1][i].Lo - last.Lo, s.snapshots[k+1][i].Hi - last.Hi})
			}
			if !(b.Hi < math.Inf(1)) {
				*b = last
			}
			*b = Bounds{max(0, b.Lo), max(0, b.Hi)}
		})
	}
	s.snapshots = s.snapshots[:0]
}

// leapWeights returns how much of each earlier snapshot, from the second on, to take in place of the last. It is nil if no leap is likely to help.
func (s *Sweeps) leapWeights() []float64 {
	const mostRows, quick, noise = 4096, 1e-3, 64 * roundoff
	last, count := len(s.snapshots)-1, len(s.snapshots[0])
	stride := count/mostRows + 1
	rows := (count + stride - 1) / stride
	move := func(k, row int) float64 { return s.snapshots[k+1][row*stride].Lo - s.snapshots[k][row*stride].Lo }
	a, b := mat.NewDense(rows, last-1, nil), mat.NewVecDense(rows, nil)
	var first, latest, size float64
	for row := range rows {
		b.SetVec(row, -move(last-1, row))
		for k := range last - 1 {
			a.Set(row, k, move(k, row)-move(last-1, row))
		}
		first, latest = first+math.Abs(move(0, row)), latest+math.Abs(move(last-1, row))
		size += s.snapshots[last][row*stride].Lo
	}
	var svd mat.SVD
	if latest < quick*first || latest < noise*size || !svd.Factorize(a, mat.SVDThin) {
		return nil
	}
	// Directions that are lost in rounding are left out.
	rank := svd.Rank(max(1e-9, noise*size/first))
	if rank == 0 {
		return nil
	}
	var weights mat.VecDense
	svd.SolveVecTo(&weights, b, rank)
	return weights.RawVector().Data
}
