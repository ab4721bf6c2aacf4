package search

import (
	"fmt"
	"slices"
)

// combinations looks for readings that depend on two inputs only through their sum, difference or ratio.
// It shows in rows that agree in that value, and so in the reading.
type combinations struct{}

func (combinations) String() string { return "inputs combined" }

func (combinations) propose(s *solver, r round) {
	const fewestAgreeing = 8
	for _, subject := range s.subjects() {
		values := subject.Values(s.Inputs)
		agreeing, differing := 0, 0
		for row, x := range values {
			switch first := slices.Index(values, x); {
			case s.Lo[first] != s.Lo[row]:
				differing++
			case first != row:
				agreeing++
			}
		}
		if len(s.Inputs) > 1 && agreeing >= fewestAgreeing*max(differing, 1) {
			for _, e := range leading(s.part(fmt.Sprint("along ", subject), s.over(values), 0, proposers...).solve(r), 16) {
				s.offer(e.Of(subject))
			}
		}
	}
}
