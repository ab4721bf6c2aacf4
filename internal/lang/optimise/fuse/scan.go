package fuse

// The statements from a pool's roll to the end of their block are scanned in
// order, keeping for each variable what it holds in terms of the values at the
// roll. A use of the pool can move up to the roll if all else that it reads is
// known in that way. Later rolls that it needs, such as an opposing pool, move up too.
//
// Which rolls those are shows only afterwards, so the scan is repeated, each
// time with fewer of them allowed to move, until all that move are needed.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
)

type scanner struct {
	*fuser
	// stays holds the statements that may not move, and unfit those whose pool must be listed.
	stays, unfit map[*ir.Expr]bool
	// labels holds what the pools of some statements have for faces, and wanted what they should have had.
	labels, wanted map[*ir.Expr]*label

	holds   map[*ir.Var]*ir.Expr // nil for a value that is not known at the roll
	sources []*move
	rolls   []*move // other statements that run ahead of the walk
	folds   []*fold
	results *ir.Var
	escaped ir.VarSet // the sources with a use that cannot be fused

	// passedOn holds the variables that are set once and read once. Where one has the result of a fold, that is read in its place.
	passedOn map[*ir.Var]bool

	enclosing     []*fold // the folds whose code is being scanned, the innermost last
	guards, loops int     // around the code at hand
}

// move is a statement that goes ahead of its place.
type move struct {
	from *ir.Expr // nil if it is new
	*ir.Var
	to *ir.Expr
}

// fuseAt returns what replaces some statements, of which the first rolls a pool, or nil if that pool cannot be fused.
func (f *fuser) fuseAt(statements []*ir.Expr, live ir.VarSet) []*ir.Expr {
	stays, unfit, labels := map[*ir.Expr]bool{}, map[*ir.Expr]bool{}, map[*ir.Expr]*label{}
	for {
		s := &scanner{fuser: f, stays: stays, unfit: unfit, holds: map[*ir.Var]*ir.Expr{}, results: statements[0].NewVar(nil)}
		s.labels, s.wanted, s.passedOn = labels, map[*ir.Expr]*label{}, passedOn(statements, live)
		rest := s.statements(statements, live)
		if len(s.escaped) > 0 && len(s.wanted) > 0 {
			maps.Copy(labels, s.wanted)
			continue
		}
		for _, v := range live {
			s.escape(s.holds[v])
		}
		if len(s.sources) == 0 || s.escaped.Has(s.sources[0].Var) {
			return nil
		}
		if before := len(stays) + len(unfit); s.narrow() > before {
			continue
		}
		rest = s.assemble(rest)
		ir.Annotate(statements[0].NewSeq(rest...))
		return rest
	}
}

func passedOn(statements []*ir.Expr, live ir.VarSet) map[*ir.Var]bool {
	all, mentions, once := statements[0].NewSeq(statements...), map[*ir.Var]int{}, map[*ir.Var]bool{}
	for e := range ir.Nodes(all) {
		mentions[e.Var]++
		once[e.Var] = mentions[e.Var] == 2 && e.Op == ir.OpLocal && !live.Has(e.Var)
	}
	return once
}

// isPassedOn reports whether the statement that gave v the result of a fold has been left out.
func (s *scanner) isPassedOn(v *ir.Var) bool {
	held := s.holds[v]
	return s.passedOn[v] && held != nil && held.Op == ir.OpLocal && s.foldOf(held.Var) != nil
}

// narrow keeps the moves that the first pool does not need from happening again, and returns how many are barred.
func (s *scanner) narrow() int {
	needed := ir.VarSet{s.sources[0].Var}
	for size := 0; size < len(needed); {
		size = len(needed)
		for _, f := range s.folds {
			if !needed.Has(f.result) && !f.code.Free.Within(needed).Meets(s.sharedBy(f)) {
				continue
			}
			needed = needed.With(f.code.Free...).With(f.result)
		}
		for _, m := range slices.Concat(s.sources, s.rolls) {
			if needed.Has(m.Var) || m.from == nil {
				needed = needed.With(m.to.Free...)
			}
		}
	}
	for _, m := range slices.Concat(s.sources, s.rolls) {
		switch {
		case m.from == nil:
		case !needed.Has(m.Var):
			s.stays[m.from] = true
		case s.escaped.Has(m.Var):
			s.unfit[m.from] = true
		}
	}
	return len(s.stays) + len(s.unfit)
}

// sharedBy returns what a fold would rather read within one walk than after another: its sources, and the
// results that settle. Any other result would have to be guessed, which costs more than to walk its pools first.
func (s *scanner) sharedBy(f *fold) ir.VarSet {
	shared := s.sourcesIn(f.code)
	for _, earlier := range s.folds {
		if earlier.settles != 0 {
			shared = shared.With(earlier.result)
		}
	}
	return shared
}

// assemble puts the walk ahead of the rewritten statements.
func (s *scanner) assemble(rest []*ir.Expr) []*ir.Expr {
	if len(rest) == 0 {
		return nil
	}
	// A fold is part of the walk if the statements read it, or another fold that is.
	outside := ir.Annotated(rest[0].NewSeq(rest...)).Free
	read, folds, shown := outside, []*fold(nil), 0
	for _, f := range slices.Backward(s.folds) {
		if read.Has(f.result) {
			read, folds = read.With(f.code.Free...), slices.Insert(folds, 0, f)
		}
		if outside.Has(f.result) {
			shown++
		}
	}
	overHands := func(f *fold) bool { return f.hands != nil }
	if len(folds) == 0 || slices.ContainsFunc(folds, overHands) && (len(s.sources) > 1 || !seqs.All(folds, overHands)) {
		return nil
	}
	at := maker{s.sources[0].to}
	var ahead, inside, results []*ir.Expr
	for _, m := range s.rolls {
		ahead = append(ahead, at.NewAssign(m.Var, m.to))
	}
	for _, m := range s.sources {
		if l := s.labels[m.from]; l != nil {
			m.to = l.of(m.to)
		}
		inside = append(inside, at.NewAssign(m.Var, m.to))
	}
	var unpack, twins []*ir.Expr
	var earlier []*ir.Var
	for _, f := range folds {
		result := at.deferred(nil)
		inside = append(inside, at.NewAssign(result, substitute(f.code, earlier, twins)))
		earlier, twins = append(earlier, f.result), append(twins, at.NewRead(result))
		if outside.Has(f.result) {
			unpack = append(unpack, at.NewAssign(f.result, at.part(at.NewRead(s.results), len(results), shown)))
			results = append(results, at.unchecked(result))
		}
	}
	walk := ir.Block(at.Span, inside, at.pack(results))
	walk.Fused = true
	if shown == 1 {
		return slices.Concat(ahead, []*ir.Expr{at.NewAssign(unpack[0].Var, walk)}, rest)
	}
	return slices.Concat(ahead, []*ir.Expr{at.NewAssign(s.results, walk)}, unpack, rest)
}

// pack returns a list of the parts, or the part if there is one.
func (at maker) pack(parts []*ir.Expr) *ir.Expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return at.NewNode(ir.OpList, nil, parts...)
}

// part returns the i-th of n parts that were packed.
func (at maker) part(packed *ir.Expr, i, n int) *ir.Expr {
	if n == 1 {
		return packed
	}
	return at.NewNode(ir.OpIndex, nil, packed, at.NewInt(int64(i+1)))
}

func (s *scanner) source(v *ir.Var) *move {
	for _, m := range s.sources {
		if m.Var == v {
			return m
		}
	}
	return nil
}

// sourcesIn returns the sources that an expression over the values at the roll reads.
func (s *scanner) sourcesIn(e *ir.Expr) (sources ir.VarSet) {
	if e != nil {
		for e := range ir.Nodes(e) {
			if e.Op == ir.OpLocal && s.source(e.Var) != nil {
				sources = sources.With(e.Var)
			}
		}
	}
	return sources
}

func (s *scanner) readsSources(e *ir.Expr) bool { return len(s.sourcesIn(e)) > 0 }

// foldOf returns the fold whose result v is, or nil.
func (s *scanner) foldOf(v *ir.Var) *fold {
	for _, f := range s.folds {
		if f.result == v {
			return f
		}
	}
	return nil
}

// isRolled reports whether e is not known ahead of the walk: it reads a pool of the walk, the result of a fold or a variable of one.
func (s *scanner) isRolled(e *ir.Expr) bool {
	return e != nil && ir.Any(e, func(e *ir.Expr) bool {
		return e.Op == ir.OpLocal && (s.source(e.Var) != nil || s.foldOf(e.Var) != nil || s.isOuter(e.Var))
	})
}

// escape notes that a variable which holds e is read as it is.
func (s *scanner) escape(e *ir.Expr) { s.escaped = s.escaped.With(s.sourcesIn(e)...) }

// touches reports whether code in its own place reads a pool of the walk.
func (s *scanner) touches(e *ir.Expr) bool {
	return slices.ContainsFunc(e.Free, func(v *ir.Var) bool { return s.readsSources(s.holds[v]) || s.isPassedOn(v) })
}

// atRoll returns e in terms of the values at the roll, or nil if it reads one that is not known there. It leaves own as they are.
func (s *scanner) atRoll(e *ir.Expr, own ir.VarSet) *ir.Expr {
	const mostNodes = 5000
	if s.guards > 0 && !mayRunEarly(e) {
		return nil
	}
	free, nodes, known := e.Free.Without(own...), 0, true
	var rewrite func(e *ir.Expr) *ir.Expr
	rewrite = func(e *ir.Expr) *ir.Expr {
		if held, changed := s.holds[e.Var]; e.Op == ir.OpLocal && changed && free.Has(e.Var) {
			known = known && held != nil && nodes < mostNodes
			if !known {
				return e
			}
			ir.Walk(held, func(*ir.Expr) bool { nodes++; return true })
			return ir.Fresh(held)
		}
		e = e.Map(rewrite)
		if e.Op == ir.OpLen && s.isRolled(e) {
			if size := s.size(e.Args[0]); size != nil {
				return size
			}
		}
		return e
	}
	e = rewrite(e)
	if !known {
		return nil
	}
	if e.Op.IsStatement() {
		return ir.Annotated(e)
	}
	return ir.Annotated(ir.Fresh(e))
}

// known is atRoll for an expression that neither rolls nor reads a pool of the walk.
func (s *scanner) known(e *ir.Expr) *ir.Expr {
	e = s.atRoll(e, nil)
	if e == nil || e.Random || s.isRolled(e) {
		return nil
	}
	return e
}

// view is atRoll for a list that is made from the pools of the walk.
func (s *scanner) view(e *ir.Expr) *ir.Expr {
	if e.Random || !s.touches(e) {
		return nil
	}
	e = s.atRoll(e, nil)
	if e == nil || !s.isView(e) {
		return nil
	}
	return e
}

func (s *scanner) isView(e *ir.Expr) bool {
	if e.Op == ir.OpIndex {
		return s.isDeal(e.Args[0])
	}
	return e.Op == ir.OpLocal && s.source(e.Var) != nil || passesOn(e) && slices.ContainsFunc(listOperands(e), s.isView)
}

func (s *scanner) isDeal(e *ir.Expr) bool {
	return e.Op == ir.OpLocal && s.source(e.Var) != nil && s.source(e.Var).to.Op == ir.OpDeal
}

// ahead returns a variable that is given a value just before the walk.
func (s *scanner) ahead(from, e *ir.Expr) *ir.Expr {
	m := &move{from, maker{e}.deferred(e.Type), ir.Annotated(e)}
	s.rolls = append(s.rolls, m)
	return ir.Annotated(e.NewRead(m.Var))
}

// statements returns the statements without their uses of the walk's pools. The last may be a block's result.
func (s *scanner) statements(all []*ir.Expr, live ir.VarSet) (rewritten []*ir.Expr) {
	for i, e := range all {
		switch e.Op {
		case ir.OpAssign:
			rewritten = append(rewritten, s.assign(e)...)
		case ir.OpWhen:
			rewritten = append(rewritten, s.when(e, ir.LiveBefore(live, all[i+1:]...)))
		case ir.OpFor:
			rewritten = append(rewritten, s.loop(e, ir.LiveBefore(live, all[i+1:]...))...)
		case ir.OpSeq:
			rewritten = append(rewritten, s.statements(e.Args, ir.LiveBefore(live, all[i+1:]...))...)
		case ir.OpAtOnce:
			rewritten = append(rewritten, e.WithArgs(s.statements(e.Args, ir.LiveBefore(live, all[i+1:]...))...))
		case ir.OpChoose:
			// A choice sees what has been rolled, so nothing may move from below it to above it.
			for _, v := range ir.LiveBefore(live, all[i:]...) {
				s.escape(s.holds[v])
			}
			e = e.Map(s.value)
			s.holds[e.Var], s.loops = nil, s.loops+1
			rewritten = append(rewritten, e)
		default:
			rewritten = append(rewritten, s.value(e))
		}
	}
	return rewritten
}

func (s *scanner) assign(e *ir.Expr) []*ir.Expr {
	at, to := maker{e}, e.Args[0]
	if view := s.view(to); view != nil {
		s.holds[e.Var] = view
		return nil
	}
	if to.Random && s.loops == 0 && !s.stays[e] {
		if rolled := s.atRoll(to, nil); rolled != nil && !s.isRolled(rolled) {
			if !isSource(e) || s.unfit[e] {
				s.holds[e.Var] = s.ahead(e, rolled)
				return []*ir.Expr{at.NewAssign(e.Var, at.NewRead(s.holds[e.Var].Var))}
			}
			m := &move{e, at.deferred(to.Type), rolled}
			s.sources, s.holds[e.Var] = append(s.sources, m), at.NewRead(m.Var)
			return nil
		}
	}
	rewritten := ir.Annotated(e.Map(s.value))
	var statements []*ir.Expr
	result := rewritten.Args[0]
	for result.Op == ir.OpBlock {
		result = open(result, &statements)
	}
	s.passedOn[e.Var] = s.passedOn[e.Var] && s.guards == 0 && !e.Var.Lazy
	if s.passedOn[e.Var] && result.Op == ir.OpLocal && s.foldOf(result.Var) != nil {
		s.holds[e.Var] = result
		return statements
	}
	held := s.atRoll(rewritten.Args[0], nil)
	if to.Random || s.readsSources(held) {
		held = nil
	}
	s.holds[e.Var], s.passedOn[e.Var] = held, false
	return []*ir.Expr{rewritten}
}

func (s *scanner) when(e *ir.Expr, live ir.VarSet) *ir.Expr {
	condition, before := s.known(e.Args[0]), s.holds
	rewritten := e.NewNode(ir.OpWhen, nil, s.value(e.Args[0]))
	var after [2]map[*ir.Var]*ir.Expr
	s.guards++
	for i, arm := range e.Args[1:] {
		s.holds = maps.Clone(before)
		rewritten.Args = append(rewritten.Args, e.NewSeq(s.statements(arm.Args, live)...))
		after[i] = s.holds
	}
	s.guards--
	s.holds = before
	for _, v := range ir.Assigned(e) {
		either := e.NewNode(ir.OpIf, v.Type, condition)
		for _, holds := range after {
			held, changed := holds[v]
			if !changed {
				held = e.NewRead(v)
			}
			either.Args = append(either.Args, held)
		}
		s.holds[v] = either
		if slices.Contains(either.Args, nil) || !live.Has(v) {
			s.holds[v] = nil
			if live.Has(v) {
				s.escape(either.Args[1])
				s.escape(either.Args[2])
			}
		}
	}
	return rewritten
}

func (s *scanner) loop(e *ir.Expr, live ir.VarSet) []*ir.Expr {
	if view := s.view(e.Args[0]); view != nil {
		if replacement, ok := s.foldLoop(e, view, live); ok {
			return replacement
		}
	}
	rewritten := e.WithArg(0, s.value(e.Args[0]))
	live = liveIn(e, 1, live)
	forget := func() {
		for _, v := range ir.Assigned(e).With(e.Vars...) {
			if live.Has(v) {
				s.escape(s.holds[v])
			}
			s.holds[v] = nil
		}
	}
	forget()
	s.guards, s.loops = s.guards+1, s.loops+1
	rewritten.Args[1] = e.NewSeq(s.statements(e.Args[1].Args, live)...)
	s.guards, s.loops = s.guards-1, s.loops-1
	forget()
	return []*ir.Expr{rewritten}
}

// value returns an expression without its uses of the walk's pools.
func (s *scanner) value(e *ir.Expr) *ir.Expr {
	if !s.touches(e) {
		return ir.Clone(e)
	}
	if e.Op == ir.OpLocal && s.isPassedOn(e.Var) {
		return ir.Clone(s.holds[e.Var])
	}
	if e.Op == ir.OpLocal {
		s.escape(s.holds[e.Var])
		return e
	}
	if e.Op == ir.OpBlock {
		rewritten := s.statements(e.Args, nil)
		return ir.Block(e.Span, rewritten[:len(rewritten)-1], rewritten[len(rewritten)-1])
	}
	if folded := s.foldComparison(e); folded != nil {
		return folded
	}
	if die := s.rankedDie(e); die != nil {
		return s.foldDie(die)
	}
	if lists := listOperands(e); len(lists) == 1 && !passesOn(e) {
		if view := s.view(lists[0]); view != nil {
			if folded := s.foldValue(e, view); folded != nil {
				return folded
			}
		}
	}
	rewritten := e.WithArgs()
	for i, arg := range e.Args {
		guards, loops := s.guards, s.loops
		if i > 0 && !e.Op.IsPrimitive() {
			s.guards++
		}
		if e.Repeats(i) || e.Encloses(i) {
			s.loops++
			for _, v := range e.Vars {
				s.holds[v] = nil
			}
		}
		rewritten.Args = append(rewritten.Args, s.value(arg))
		s.guards, s.loops = guards, loops
	}
	return s.merged(rewritten)
}
