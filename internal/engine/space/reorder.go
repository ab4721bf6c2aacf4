package space

// Columns that are not whole numbers are numbered as they are found, which hides
// the bands and runs of their stencils. Where stencils are shared by very many rows,
// it pays to explore once more, with the columns in order and the axis changing fastest.

import "slices"

// paysToReorder reports whether solving would take far longer than exploring has.
func (s *space) paysToReorder() bool {
	const nodesPerColumn = 200
	for _, c := range s.columns {
		if !c.isWhole && c.vars&s.axis&s.whole != 0 && s.axis.len() == 1 {
			return s.nodes > nodesPerColumn*int64(s.tabulated+len(s.rows))
		}
	}
	return false
}

// reordered returns an unexplored space that knows the same columns, in order.
func (s *space) reordered() *space {
	fresh := newSpace(s.runner, s.split)
	fresh.widest = s.widest
	for vars, c := range s.columns {
		fastest := (vars & (s.axis - 1)).len()
		sorted := make([][]int64, c.tuples.len())
		for id := range sorted {
			sorted[id] = c.tuples.at(int32(id))
		}
		slices.SortFunc(sorted, func(a, b []int64) int {
			for i := range a {
				if a[i] != b[i] && (i != fastest || vars&s.axis == 0) {
					return slices.Compare(a[i:i+1], b[i:i+1])
				}
			}
			return slices.Compare(a, b)
		})
		for _, tuple := range sorted {
			fresh.columns[vars].tuples.add(tuple)
		}
	}
	return fresh
}
