package space

// Away from the ends of its axis, a stencil's columns tend to be alike: each
// leads to the same places as the one before it, or to those just after them.
// Such a band is applied as a sum of whole shifted rows.

import "slices"

// band is some columns of a stencil that are alike.
type band struct {
	columns span
	shifts  uint64 // the entries whose columns move along, while the others stay; the last bit serves for all the rest
}

const narrowestBand = 8

// Longer runs are as quick to sum column by column.
const longestRunInBand = 32

func (b band) shift(entry int) int32 { return int32(b.shifts >> min(entry, 63) & 1) }

// findBands lists a stencil's bands, in order.
func (v *solver) findBands(id int32) {
	if v.bands[id] != nil {
		return
	}
	t, bands := &v.stencils[id], []band{}
	v.meter.Spend(t.held.len())
	for first := t.held.lo; first < t.held.hi; {
		b := band{columns: span{first, first + 1}}
		for ; b.columns.hi < t.held.hi; b.columns.hi++ {
			shifts, isAlike := v.compareColumns(t.list(b.columns.hi-1), t.list(b.columns.hi))
			if !isAlike || b.columns.len() > 1 && shifts != b.shifts {
				break
			}
			b.shifts = shifts
		}
		if b.columns.len() >= narrowestBand {
			bands = append(bands, b)
		}
		first = b.columns.hi
	}
	v.bands[id] = bands
}

func (s *space) compareColumns(before, after span) (shifts uint64, isAlike bool) {
	if before.len() != after.len() || before.len() == 0 {
		return 0, false
	}
	for i, a := range s.entries[before.lo:before.hi] {
		b := s.entries[int(after.lo)+i]
		shift := uint64(b.first - a.first)
		if a.arm != b.arm || shift > 1 || i > 63 && shift != shifts>>63 || a.count > longestRunInBand || !slices.Equal(s.chancesOf(a), s.chancesOf(b)) {
			return 0, false
		}
		shifts |= shift << i
	}
	return shifts, true
}

// sumBand sets out to the sums for as many of a band's columns, of which the first has the given entries.
func (p *pass) sumBand(b band, entries span, arms []target, out []bounds) {
	var fixed bounds
	p.sum.Reset()
	for i, e := range p.entries[entries.lo:entries.hi] {
		arm := arms[e.arm]
		if arm.values == nil {
			continue
		}
		values := arm.values[e.first-arm.first:]
		if b.shift(i) == 0 {
			fixed = fixed.PlusEach(p.chancesOf(e), values)
			continue
		}
		for j, chance := range p.chancesOf(e) {
			p.sum.Add(chance, values[j:])
		}
	}
	p.sum.Into(out, fixed)
}

// chooseBand is sumBand for a choice with no rewards.
func (p *pass) chooseBand(b band, entries span, arms []target, out []bounds) {
	fixed := p.chooser.None()
	p.sum.Reset()
	for i, e := range p.entries[entries.lo:entries.hi] {
		switch arm := arms[e.arm]; {
		case arm.values == nil:
		case b.shift(i) == 0:
			fixed = p.chooser.Best(fixed, arm.values[e.first-arm.first])
		default:
			p.sum.Add(0, arm.values[e.first-arm.first:])
		}
	}
	p.sum.BestInto(out, fixed, p.chooser)
}

// eachPart covers the explored columns of an inner step, of which out has the values, by bands and by what lies between them.
func (p *pass) eachPart(r *row, out []bounds, inBand func(band, span, []target, []bounds), between func([]span, []target, []bounds)) {
	arms, lists, done := p.targets(r), p.lists(r), 0
	for _, b := range p.bands[r.stencil] {
		from, to := int(max(b.columns.lo-r.explored.lo, 0)), min(int(b.columns.hi-r.explored.lo), len(out))
		if from < to {
			between(lists[done:from], arms, out[done:from])
			inBand(b, lists[from], arms, out[from:to])
			done = to
		}
	}
	between(lists[done:], arms, out[done:])
}
