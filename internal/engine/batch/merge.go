package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
)

// piece is a column for some of the lanes of another: its i-th lane is the other's at places[i].
type piece struct {
	*Column
	places []int64
}

// merge puts a column of that many lanes together from pieces. A lane that is in no piece holds anything.
// The pieces may overlap only if none holds lists or records, and then the later one counts.
// The result is of the pieces' kind if they can be given one, and is coded otherwise.
func (ev *Evaluator) merge(lanes int, pieces ...piece) *Column {
	isEmpty := func(p piece) bool { return p.Column == nil || len(p.places) == 0 }
	if slices.ContainsFunc(pieces, isEmpty) {
		pieces = slices.DeleteFunc(slices.Clone(pieces), isEmpty)
	}
	if len(pieces) == 0 {
		return zero
	}
	first, widest := pieces[0].Column, pieces[0].Column
	isUniform, isOneKind := first.isUniform(), true
	for _, p := range pieces[1:] {
		isOneKind = isOneKind && p.kind == first.kind
		isUniform = isUniform && isOneKind && p.isUniform() && p.n.k == first.n.k && p.d.k == first.d.k
		if p.kind > widest.kind {
			widest = p.Column
		}
	}
	var merged *Column
	switch {
	case isUniform:
		return first
	case isOneKind && first.kind == tuple && !slices.ContainsFunc(pieces, func(p piece) bool { return len(p.fields) != len(first.fields) }):
		merged = ev.tupleOf(ev.mergeFields(lanes, pieces))
	case widest.kind == list, widest.kind == tuple:
		merged = ev.mergeLists(lanes, pieces)
	case widest.kind == record:
		merged = ev.mergeRecords(lanes, pieces, widest.shape)
	case isOneKind && first.isNumeric():
		merged = ev.mergeNumbers(lanes, pieces)
	}
	if merged != nil {
		return merged
	}
	return ev.newColumn(coded, ev.scatter(lanes, pieces, 0, ev.codesOf), vector{})
}

// scatter puts one vector together from a vector for each piece. The lanes that are in no piece hold fill.
func (ev *Evaluator) scatter(lanes int, pieces []piece, fill int64, of func(piece) vector) vector {
	out, covered := vector{at: ev.alloc(lanes), bound: float64(fill)}, 0
	for _, p := range pieces {
		covered += len(p.places)
	}
	to := out.at
	for i := 0; covered < lanes && i < lanes; i++ {
		to[i] = fill
	}
	for _, p := range pieces {
		v := of(p)
		out.bound = max(out.bound, v.bound)
		if v.at == nil {
			for _, place := range p.places {
				to[place] = v.k
			}
			continue
		}
		from := v.at[:len(p.places)]
		if ev.isCount(p.places) {
			copy(to, from)
			continue
		}
		for i, place := range p.places {
			to[place] = from[i]
		}
	}
	return out
}

func numerators(p piece) vector { return p.n }

func (ev *Evaluator) mergeNumbers(lanes int, pieces []piece) *Column {
	common := int64(1)
	for _, p := range pieces {
		if !p.d.isUniform() {
			common = 0
		}
		common = lcm(common, p.d.k)
	}
	merged := ev.newColumn(pieces[0].kind, vector{}, uniform(common))
	if common > 0 {
		merged.n = ev.scatter(lanes, pieces, 0, func(p piece) vector { return ev.times(p.n, uniform(common/p.d.k)) })
	}
	if common == 0 || !merged.n.fits() {
		merged.n = ev.scatter(lanes, pieces, 0, numerators)
		merged.d = ev.scatter(lanes, pieces, 1, func(p piece) vector { return p.d })
	}
	return merged
}

// codesOf returns the code of each value of a piece.
func (ev *Evaluator) codesOf(p piece) vector {
	if p.kind == coded {
		return p.n
	}
	firsts, groups := ev.plain(len(p.places)).distinct([]*Column{p.Column})
	codes := ev.alloc(len(firsts))
	for i, lane := range firsts {
		codes[i] = ev.codes.code(ev.at(p.Column, int(lane)))
	}
	return ev.take(vector{at: codes}, groups)
}

// mergeRecords returns nil unless every piece holds records of the same fields in the same order.
func (ev *Evaluator) mergeRecords(lanes int, pieces []piece, shape *value.Shape) *Column {
	isAlike := func(other *value.Shape) bool {
		return other == shape || other != nil && !other.AnyCase && slices.Equal(other.Names, shape.Names)
	}
	records := slices.Clone(pieces)
	for i, p := range pieces {
		if p.kind == record && isAlike(p.shape) {
			continue
		}
		if !p.isUniform() || !isAlike(ev.at(p.Column, 0).Shape()) {
			return nil
		}
		records[i].Column = ev.recordOf(shape, seqs.Map(ev.at(p.Column, 0).Items(), ev.constant))
	}
	return ev.recordOf(shape, ev.mergeFields(lanes, records))
}

func (ev *Evaluator) mergeFields(lanes int, pieces []piece) []*Column {
	fields, own := ev.newColumns(len(pieces[0].fields)), slices.Clone(pieces)
	for i := range fields {
		for j, p := range pieces {
			own[j].Column = p.fields[i]
		}
		fields[i] = ev.merge(lanes, own...)
	}
	return fields
}

// mergeLists returns nil unless every piece holds plain lists, or every piece pools. It copies only the items that are in use.
func (ev *Evaluator) mergeLists(lanes int, pieces []piece) *Column {
	lists, faces := make([]piece, len(pieces)), make([]piece, len(pieces))
	for i, p := range pieces {
		l := ev.plain(len(p.places)).asPlainList(p.Column)
		if l == nil || i > 0 && (l.faces == nil) != (lists[0].faces == nil) {
			return nil
		}
		lists[i], faces[i] = piece{l, p.places}, piece{l.faces, p.places}
	}
	merged, total := ev.plain(lanes).newList(ev.scatter(lanes, lists, 0, numerators))
	items := make([]piece, len(lists))
	for i, l := range lists {
		s := ev.plain(len(l.places))
		items[i] = piece{s.itemsOf(l.Column), s.positions(l.n, ev.take(merged.d, l.places))}
	}
	merged.items = ev.merge(total, items...)
	if lists[0].faces != nil {
		merged.faces = ev.merge(lanes, faces...)
	}
	return merged
}
