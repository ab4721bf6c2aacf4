package search

// Soft caps and brackets are straight lines that meet at tidy corners. From an exact
// corner, the rows to its right leave a range of slopes. So the line is found from
// left to right, as the cheapest path through tidy corners. A segment may also be a power
// curve between two corners, whose exponent any one row between them gives.

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// path is a broken line as far as its latest corner.
type path struct {
	formula.Point
	bits     float64
	previous *path
}

// tracer finds the broken lines within one band.
type tracer struct {
	*solver
	band    curve.Band
	rows    []int           // in the order of the input
	corners []formula.Ratio // where a corner may be, in order
	paths   [][]*path       // the shortest that end at each
	ended   []*path
}

// corners looks for segments that join at tidy points.
type corners struct{}

func (corners) String() string { return "lines through corners" }

func (corners) propose(s *solver, r round) {
	const fewestRows = 10
	if len(s.Inputs) != 1 || s.IsChoice[0] || len(s.Lo) < fewestRows || s.isTraced {
		return
	}
	s.isTraced = true
	rows := make([]int, len(s.Lo))
	for i := range rows {
		rows[i] = i
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(s.Inputs[0][a], s.Inputs[0][b]) })
	corners := possibleCorners(curve.Distinct(s.Inputs[0]))
	bands := s.bands()
	lines := make([][]*formula.Expr, len(bands))
	s.work.Each(len(bands), func(i int) {
		t := tracer{solver: s, band: bands[i], rows: rows, corners: corners, paths: make([][]*path, len(corners))}
		lines[i] = t.trace()
	})
	s.offer(slices.Concat(lines...)...)
}

// possibleCorners returns each observed value, the tidiest between them, and 0 and 1, where a rule often starts.
func possibleCorners(levels []float64) []formula.Ratio {
	isWhole := AreWhole(levels)
	corners := []formula.Ratio{formula.Whole(0), formula.Whole(1)}
	for i, x := range levels {
		next := x + (levels[len(levels)-1]-levels[0])/10
		if i+1 < len(levels) {
			next = levels[i+1]
		}
		corners = append(append(corners, formula.Roughly(x, 1e-12)), formula.Tidiest(x, next, 4)...)
	}
	slices.SortFunc(corners, func(a, b formula.Ratio) int { return cmp.Compare(a.Float(), b.Float()) })
	return slices.DeleteFunc(slices.Compact(corners), func(r formula.Ratio) bool { return isWhole && r.D > 1 })
}

func (t *tracer) x(row int) float64 { return t.Inputs[0][row] }

func (t *tracer) trace() []*formula.Expr {
	for at, corner := range t.corners {
		if corner.Float() <= t.x(t.rows[0])+formula.Blur(corner.Float()) {
			t.start(at)
		}
		for _, p := range t.paths[at] {
			t.extend(p, at)
			t.bend(p, at)
		}
	}
	var lines []*formula.Expr
	for _, end := range t.ended {
		var points []formula.Point
		for p := end; p != nil; p = p.previous {
			points = append(points, p.Point)
		}
		slices.Reverse(points)
		if len(points) > 2 || end.Bend.N != 0 {
			lines = append(lines, formula.BrokenLine(formula.Input(0), points))
		}
	}
	return lines
}

// start tries the tidy values at a corner that lie on a line through the first row and one of the next few.
func (t *tracer) start(at int) {
	first, x := t.rows[0], t.corners[at].Float()
	for _, other := range []int{t.rows[1], t.rows[3], t.rows[7]} {
		if back := (t.x(first) - x) / (t.x(other) - t.x(first)); back < math.Inf(1) {
			lo := t.band.Lo[first]*(1+back) - t.band.Hi[other]*back
			hi := t.band.Hi[first]*(1+back) - t.band.Lo[other]*back
			for _, y := range formula.Tidiest(lo, hi, 3) {
				point := formula.Point{X: t.corners[at], Y: y}
				t.paths[at] = keepShortest(t.paths[at], &path{Point: point, bits: formula.StartBits(point)}, 9)
			}
		}
	}
}

// reach is the slopes with which a line gets to a corner, and the length of the typos that it passes.
type reach struct {
	corner       int
	lo, hi, bits float64
}

// reaches follows the rows to the right of a path's end for as long as one line can give them.
func (t *tracer) reaches(p *path, at int) (all []reach, isComplete bool) {
	x, y := p.X.Float(), p.Y.Float()
	narrowed := func(r reach, row int) reach {
		run := t.x(row) - x
		r.lo = max(r.lo, (t.band.Lo[row]-y)/run)
		r.hi = min(r.hi, (t.band.Hi[row]-y)/run)
		return r
	}
	first := t.rowsAfter(x)
	rows := t.rows[first:]
	r := reach{corner: at + 1, lo: math.Inf(-1), hi: math.Inf(1)}
	passCorners := func(before float64, rowsSeen int) {
		for ; r.corner < len(t.corners) && t.corners[r.corner].Float() < before; r.corner++ {
			if rowsSeen >= 2 {
				all = append(all, r)
			}
		}
	}
	for i, row := range rows {
		passCorners(t.x(row)-formula.Blur(t.x(row)), i)
		if next := narrowed(r, row); next.lo <= next.hi {
			r = next
		} else if i < 2 || i+2 >= len(rows) || narrowed(narrowed(r, rows[i+1]), rows[i+2]).isEmpty() {
			return all, false
		} else {
			r.bits += t.missLength(10)
		}
	}
	all = nil
	passCorners(math.Inf(1), len(rows))
	return all, true
}

func (r reach) isEmpty() bool { return r.lo > r.hi }

// extend adds a segment to a path. It may end at one of the farthest corners that it reaches, or of the tidiest.
func (t *tracer) extend(p *path, at int) {
	const farthest, tidiest = 3, 5
	reaches, isComplete := t.reaches(p, at)
	t.work.Spend(100 + 10*len(reaches))
	if near := len(reaches) - farthest; near > tidiest {
		slices.SortStableFunc(reaches[:near], func(a, b reach) int { return cmp.Compare(t.corners[a.corner].Bits(), t.corners[b.corner].Bits()) })
		reaches = slices.Delete(reaches, tidiest, near)
	}
	for _, r := range reaches {
		for _, end := range t.ends(p.Point, r) {
			next := &path{end, p.bits + r.bits + formula.SegmentBits(p.Point, end, isComplete), p}
			t.file(next, r.corner, isComplete)
		}
	}
}

// file keeps a path that ends at a corner, if it is among the shortest that do.
func (t *tracer) file(p *path, corner int, isComplete bool) {
	const kept = 4
	switch {
	case p.bits > t.limit():
	case isComplete:
		t.ended = keepShortest(t.ended, p, 6*kept)
	default:
		t.paths[corner] = keepShortest(t.paths[corner], p, kept)
	}
}

// rowsAfter returns the place of the first row that lies beyond x.
func (t *tracer) rowsAfter(x float64) int {
	place, _ := slices.BinarySearchFunc(t.rows, x+formula.Blur(x), func(row int, x float64) int { return cmp.Compare(t.x(row), x) })
	return place
}

// bend adds a curved segment to a path. Its end has a tidy value, which lies between those of the rows on either side.
func (t *tracer) bend(p *path, at int) {
	const fewestRows, mostCorners = 5, 400
	first := t.rowsAfter(p.X.Float())
	for corner := at + 1; corner < len(t.corners) && len(t.corners) <= mostCorners; corner++ {
		x := t.corners[corner]
		end := t.rowsAfter(x.Float())
		if end-first < fewestRows {
			continue
		}
		t.work.Spend(300)
		last := t.rows[end-1]
		lo, hi, count := t.band.Lo[last], t.band.Hi[last], 1
		if !isNear(t.x(last), x.Float()) && end < len(t.rows) {
			lo = min(lo, t.band.Lo[t.rows[end]])
			hi = max(hi, t.band.Hi[t.rows[end]])
			count = 6
		}
		for _, y := range formula.Tidiest(lo, hi, count) {
			for _, next := range t.curvesTo(p, formula.Point{X: x, Y: y}, t.rows[first:end]) {
				t.file(next, corner, end == len(t.rows))
			}
		}
	}
}

// curvesTo returns the paths that reach a point by a power curve through nearly all of some rows.
func (t *tracer) curvesTo(p *path, to formula.Point, rows []int) (paths []*path) {
	const steepest = 6
	for way, ends := range [][2]formula.Point{{p.Point, to}, {to, p.Point}} {
		x, y := ends[0].X.Float(), ends[0].Y.Float()
		run, rise := ends[1].X.Float()-x, ends[1].Y.Float()-y
		middle := rows[len(rows)/2]
		exponentFor := func(value float64) float64 { return math.Log((value-y)/rise) / math.Log((t.x(middle)-x)/run) }
		a, b := exponentFor(t.band.Lo[middle]), exponentFor(t.band.Hi[middle])
		for _, exponent := range formula.Tidiest(max(min(a, b), 0.1), min(max(a, b), steepest), 2) {
			misses := 0
			for i := 0; i < len(rows) && misses <= len(rows)/10; i++ {
				value := y + rise*math.Pow((t.x(rows[i])-x)/run, exponent.Float())
				if !(t.band.Lo[rows[i]] <= value+formula.Blur(value) && value-formula.Blur(value) <= t.band.Hi[rows[i]]) {
					misses++
				}
			}
			to.Bend = []formula.Ratio{exponent, exponent.Neg()}[way]
			if misses <= len(rows)/10 && exponent.Float() != 1 {
				isLast := rows[len(rows)-1] == t.rows[len(t.rows)-1]
				bits := p.bits + formula.SegmentBits(p.Point, to, isLast) + float64(misses)*t.missLength(10)
				paths = append(paths, &path{to, bits, p})
			}
		}
	}
	return paths
}

// ends returns the points within reach that have a tidy slope or a tidy value.
func (t *tracer) ends(from formula.Point, r reach) []formula.Point {
	t.work.Spend(500)
	var ends []formula.Point
	x := t.corners[r.corner]
	for _, slope := range formula.Tidiest(r.lo, r.hi, 2) {
		if end, ok := from.Along(slope, x); ok {
			ends = append(ends, end)
		}
	}
	run := x.Float() - from.X.Float()
	for _, y := range formula.Tidiest(from.Y.Float()+r.lo*run, from.Y.Float()+r.hi*run, 2) {
		end := formula.Point{X: x, Y: y}
		if _, ok := formula.Slope(from, end); ok {
			ends = append(ends, end)
		}
	}
	return ends
}

// keepShortest files a path among the few shortest, unless they have it already.
func keepShortest(paths []*path, p *path, most int) []*path {
	if slices.ContainsFunc(paths, func(other *path) bool { return other.Point == p.Point && other.previous == p.previous }) {
		return paths
	}
	at, _ := slices.BinarySearchFunc(paths, p, func(a, b *path) int { return cmp.Compare(a.bits, b.bits) })
	paths = slices.Insert(paths, at, p)
	return paths[:min(len(paths), most)]
}
