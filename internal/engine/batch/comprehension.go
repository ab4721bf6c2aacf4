package batch

import "github.com/savant/savant/internal/lang/ir"

// comprehension makes a lane of each item of each lane's list. The optimiser has made a loop of any that rolls for its items.
func (s *scope) comprehension(e *ir.Expr) *Column {
	if e.KeepsFaces || e.Args[1].Random || e.Args[2].Random {
		return s.byHost(e)
	}
	outer := s.apart(e.Free)
	listed := s.listed(e.Args[0])
	if listed != nil && listed.kind == tuple && e.Op == ir.OpEach && ir.IsTrue(e.Args[1]) {
		items := s.newColumns(len(listed.fields))
		for i, item := range listed.fields {
			outer.bindItem(e.Vars, item)
			items[i] = outer.eval(e.Args[2])
		}
		return s.tupleOf(items)
	}
	item := s.sequence(e.Args[0], listed, outer)
	if item == nil {
		return s.fail()
	}
	counts := outer.get(countVar).n
	if _, most := counts.ends(); !e.Random && most > int64(mostItems/s.lanes) {
		return s.byHost(e)
	}
	owners := s.owners(counts)
	if len(owners) == 0 {
		return emptyList
	}
	each := outer.within(owners)
	each.bindItem(e.Vars, item(each, vector{at: s.positions(counts, uniform(0)), bound: counts.bound}))
	wanted, _ := each.split(each.test(e.Args[1]))
	if wanted == nil {
		return emptyList
	}
	if wanted != each {
		owners = s.take(vector{at: owners}, wanted.places).at
	}
	items, sizes := wanted.eval(e.Args[2]), uniform(1)
	if e.Op == ir.OpEachJoin {
		inner := wanted.asList(items)
		if inner == nil {
			return s.fail()
		}
		items, sizes = wanted.itemsOf(inner), inner.n
	}
	lengths := s.zeros(s.lanes)
	for i, owner := range owners {
		lengths[owner] += sizes.get(i)
	}
	l, _ := s.newList(measured(lengths))
	l.items = items
	return l
}
