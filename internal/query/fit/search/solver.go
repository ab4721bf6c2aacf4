package search

import (
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// kinds is a set of the structures that a solver may peel off.
type kinds uint8

const (
	withCaps kinds = 1 << iota
	withLattice
	withNesting
	withSeries
	withPieces
	outermost // it is the user's own table

	smoothOnly kinds = 0
	everything       = outermost<<1 - 1
)

// solver holds the search on one table, so that more effort goes on from where less left off.
type solver struct {
	Table
	work     *work.Budget
	kinds    kinds
	typos    int
	listBits float64
	ceiling  float64 // no longer formula is of use

	explorer *curve.Explorer
	tidied   map[*curve.Fit]float64 // with what excess
	parts    map[string]*solver
	axes     []*axis // that pieces may lie along, the likeliest first
	isTraced bool    // for corners, which more effort would not change
	offered  map[string]bool
	found    []*Candidate
}

func newSolver(t Table, allowance *work.Budget, allowed kinds) *solver {
	data := &curve.Data{Inputs: t.Inputs, IsChoice: t.IsChoice}
	for i, lo := range t.Lo {
		data.Mid, data.Half = append(data.Mid, (lo+t.Hi[i])/2), append(data.Half, t.grain(i)/2)
	}
	s := &solver{
		Table: t, work: allowance, kinds: allowed, typos: Typos(len(t.Lo)), listBits: t.listLength(),
		explorer: curve.NewExplorer(data, allowance),
		tidied:   map[*curve.Fit]float64{}, parts: map[string]*solver{}, offered: map[string]bool{},
	}
	s.ceiling = s.listBits
	return s
}

// part returns the solver for a table that was peeled from this one, leaving it so many fewer bits.
func (s *solver) part(name string, t Table, allowed kinds, spent float64) *solver {
	p := s.parts[name]
	if p == nil {
		p = newSolver(t, s.work, allowed&s.kinds)
		s.parts[name] = p
	}
	p.ceiling = min(p.listBits+Margin, s.limit()-spent)
	return p
}

// limit is the most bits that a formula may have and still be of interest.
func (s *solver) limit() float64 {
	if len(s.found) == 0 {
		return s.ceiling
	}
	return min(s.ceiling, s.found[0].Bits+Margin)
}

// isShort reports whether the best formula leaves no room for a more involved one to beat it.
func (s *solver) isShort() bool {
	if len(s.found) == 0 || s.found[0].oddMisses > 0 || s.found[0].Expr.HasLongConstant() {
		return false
	}
	return s.found[0].Bits-s.found[0].missBits < max(min(32, s.listBits/2), min(60, s.listBits/12))
}

func (s *solver) isExact() bool { return len(s.found) > 0 && s.found[0].Misses == 0 }

// isTabled reports whether the best formula gives every row with a table, so that its length is no sign of a disguise.
func (s *solver) isTabled() bool { return s.isExact() && s.found[0].Expr.HasTable() }

// curveLimit is the limit for a smooth formula, which would have to pay for the same gross typos as the best.
func (s *solver) curveLimit() float64 {
	if len(s.found) > 0 && s.found[0].oddMisses == 0 {
		return s.limit() - s.found[0].missBits
	}
	return s.limit()
}

func (s *solver) solve(e effort) []*Candidate {
	stages := []struct {
		name  string
		needs kinds
		run   func(effort)
	}{
		{"caps", withCaps, s.peelCaps},
		{"curves", smoothOnly, s.fitCurves},
		{"scaled whole numbers", withLattice, s.peelLattice},
		{"soft caps", withPieces, s.traceCorners},
		{"steps from the last value", withSeries, s.peelRecurrence},
		{"running sums", withSeries, s.peelSeries},
		{"outer factors", withNesting, s.peelFactors},
		{"inner roundings", withNesting, s.nestRoundings},
		{"pieces", withPieces, s.splitPieces},
	}
	for _, stage := range stages {
		const shortest = 3
		if s.kinds&stage.needs != stage.needs || s.limit() < shortest || s.work.Exhausted() {
			continue
		}
		if s.kinds&outermost != 0 {
			s.work.Stage = "trying " + stage.name
		}
		if stage.needs == smoothOnly || !s.isShort() {
			stage.run(e)
		}
	}
	return s.found
}

// leading returns the formulas of the first few candidates.
func leading(found []*Candidate, count int) []*formula.Expr {
	formulas := make([]*formula.Expr, min(count, len(found)))
	for i := range formulas {
		formulas[i] = found[i].Expr
	}
	return formulas
}

// fitCurves explores smooth shapes, and tidies those that come within the rounding of the readings.
func (s *solver) fitCurves(e effort) {
	for more := true; more && !s.work.Exhausted(); {
		var fresh []*curve.Fit
		fresh, more = s.explorer.Next(e.shapes, s.curveLimit()-Margin/2, e.size)
		if !more {
			fresh = s.explorer.Best(4*e.shapes, func(f *curve.Fit) bool { return s.isWorthTidying(f, e) })
		}
		s.tidyFirst(fresh, e)
	}
	if !s.isShort() {
		// A typo that is off by one can hide among the true rows, and bend the constants.
		var jobs []tidyJob
		for _, f := range s.explorer.Best(e.shapes, func(f *curve.Fit) bool { return f.Spread < 2.5 }) {
			jobs = append(jobs, tidyJob{fit: f, band: s.widened(2)})
		}
		s.runTidy(jobs, e)
	}
}

func (s *solver) isWorthTidying(f *curve.Fit, e effort) bool {
	return f.Spread < 1.25 && s.tidied[f] < e.excess && f.Size() < s.curveLimit()+5
}

// tidyFirst tidies the first few of the fits that are worth it.
func (s *solver) tidyFirst(fits []*curve.Fit, e effort) {
	fits = slices.DeleteFunc(slices.Clone(fits), func(f *curve.Fit) bool { return !s.isWorthTidying(f, e) })
	for _, f := range fits[:min(len(fits), 4+2*e.shapes)] {
		if s.tidied[f] = e.excess; f.Size() > s.curveLimit()+5 {
			continue
		}
		var jobs []tidyJob
		if f.Spread < 0.25 && s.isRounded() { // it may need no rounding at all
			jobs = append(jobs, tidyJob{fit: f, band: s.widened(1e-4)})
		}
		for _, mode := range s.modes() {
			jobs = append(jobs, tidyJob{fit: f, band: s.band(mode)})
		}
		s.runTidy(jobs, e)
	}
}

// tidyJob is a shape to be fitted into a band.
type tidyJob struct {
	fit   *curve.Fit
	band  curve.Band
	wrap  func(*formula.Expr) *formula.Expr // what stands around it, or nil
	spent float64                           // on that
}

func (s *solver) runTidy(jobs []tidyJob, e effort) {
	results := make([][]*formula.Expr, len(jobs))
	limit := s.curveLimit()
	s.work.Each(len(jobs), func(i int) {
		job := jobs[i]
		goal := curve.Goal{Typos: s.typos, Limit: min(limit-job.spent, job.fit.Size()+e.excess), Margin: Margin, Width: e.values}
		results[i] = s.explorer.Tidy(job.fit, job.band, goal)
		for j, body := range results[i] {
			if job.wrap != nil {
				results[i][j] = job.wrap(body)
			}
		}
	})
	s.offer(slices.Concat(results...)...)
}
