package fuse

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// normaliser copies a body into a form in which each pool is rolled by a statement
// of its own, and what is made from pools is a plain expression over variables.
type normaliser struct {
	*fuser
	body        *ir.Expr         // that is being copied
	pools       map[*ir.Var]bool // the variables that may hold a list made from a pool
	deals       map[*ir.Var]bool
	constants   map[*ir.Var]*ir.Expr // of the parameters that have been inlined
	pooledLists bool                 // a list of rolls has become a pool
	allowance   int                  // of inlined calls and unrolled items
}

func (f *fuser) newNormaliser(body *ir.Expr) *normaliser {
	const allowance = 2000
	return &normaliser{fuser: f, body: body, pools: map[*ir.Var]bool{}, deals: map[*ir.Var]bool{}, constants: map[*ir.Var]*ir.Expr{}, allowance: allowance}
}

// listOperands returns the operands of e that are lists which it takes apart or passes on.
func listOperands(e *ir.Expr) []*ir.Expr {
	switch e.Op {
	case ir.OpHighest, ir.OpLowest, ir.OpIn, ir.OpIf:
		return e.Args[1:]
	case ir.OpFaces, ir.OpAdd:
		return e.Args
	case ir.OpAsPool, ir.OpSort, ir.OpReverse, ir.OpEach, ir.OpEachJoin, ir.OpLen, ir.OpIndex:
		return e.Args[:1]
	}
	if e.Op.Reduces() {
		return e.Args
	}
	return nil
}

// passesOn reports whether e is a list, if its list operands are.
func passesOn(e *ir.Expr) bool {
	return !e.Op.Reduces() && !e.Is(ir.OpLen, ir.OpIn, ir.OpIndex)
}

func (s *normaliser) isPool(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpLocal:
		return s.pools[e.Var]
	case ir.OpBlock:
		return s.isPool(e.Last())
	case ir.OpIndex:
		return s.isDeal(e.Args[0])
	}
	return passesOn(e) && slices.ContainsFunc(listOperands(e), s.isPool)
}

func (s *normaliser) isDeal(e *ir.Expr) bool {
	if e.Op == ir.OpBlock {
		return s.isDeal(e.Last())
	}
	return e.Op == ir.OpLocal && s.deals[e.Var]
}

func (s *normaliser) expression(e *ir.Expr) *ir.Expr {
	switch {
	case e.Op == ir.OpBlock:
		last := len(e.Args) - 1
		statements := s.statements(e.Args[:last]...)
		result := open(s.expression(e.Args[last]), &statements)
		return ir.Block(e.Span, statements, result)
	case e.Op.IsStatement():
		return e.NewSeq(s.statements(e)...)
	case e.Op == ir.OpFacesIn && s.readsPool(e.Args[0]) && e.Args[0].Op == ir.OpLocal:
		e = maker{e}.withFacesOf(e, e.Args[0])
	case regroups(e.Op) && e.Args[0].Op == ir.OpEachJoin && s.readsPool(e.Args[0].Args[2]):
		e = regrouped(e)
	case e.Is(ir.OpSum, ir.OpCount):
		e = rolledPerDie(e)
	case e.Op == ir.OpEach && s.readsPool(e.Args[2]) && ir.IsTrue(e.Args[1]):
		if items := s.unroll(e); items != nil {
			return s.expression(items)
		}
	}
	e = s.pooled(e).Map(s.expression)
	switch {
	case e.Op.IsRoll() && rollsPool(ir.Annotated(e)):
		return s.source(e)
	case e.Op == ir.OpCall && (s.returnsPool(e.Def) || slices.ContainsFunc(e.Args, s.isPool)) && mayInline(e.Def) && s.spend(1):
		return s.inline(e)
	case slices.ContainsFunc(listOperands(e), s.isPool):
		return s.lift(e)
	}
	return e
}

func (s *normaliser) spend(n int) bool {
	s.allowance -= n
	return s.allowance >= 0
}

func (s *normaliser) readsPool(e *ir.Expr) bool {
	return slices.ContainsFunc(e.Free, func(v *ir.Var) bool { return s.pools[v] })
}

// open moves the statements of a block to a list, and returns its result.
func open(e *ir.Expr, statements *[]*ir.Expr) *ir.Expr {
	if e.Op != ir.OpBlock {
		return e
	}
	*statements = append(*statements, e.Statements()...)
	return e.Last()
}

// named returns e, or if it is random a variable that a new statement rolls it into.
func named(e *ir.Expr, statements *[]*ir.Expr) *ir.Expr {
	if !ir.Annotated(e).Random {
		return e
	}
	v := e.NewVar(e.Type)
	*statements = append(*statements, e.NewAssign(v, e))
	return e.NewRead(v)
}

func (s *normaliser) source(e *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	for i, arg := range e.Args {
		e.Args[i] = named(arg, &statements)
	}
	v := e.NewVar(e.Type)
	s.pools[v], s.deals[v] = true, e.Op == ir.OpDeal
	return ir.Block(e.Span, append(statements, e.NewAssign(v, e)), e.NewRead(v))
}

func (s *normaliser) inline(call *ir.Expr) *ir.Expr {
	body, params := ir.Rename(call.Def.Body, ir.VarSet(call.Def.Params).With(ir.Bound(call.Def.Body)...))
	changed := ir.Bound(body)
	var statements []*ir.Expr
	for i, arg := range call.Args {
		statements = s.assign(statements, arg.NewAssign(params[i], arg))
		if !changed.Has(params[i]) {
			s.constants[params[i]] = arg
		}
	}
	outer := s.body
	s.body = ir.Annotated(body)
	result := open(s.expression(body), &statements)
	s.body = outer
	return ir.Block(call.Span, statements, result)
}

// lift moves the statements in the operands of an operation on pools ahead of it.
func (s *normaliser) lift(e *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	for i, arg := range e.Args {
		switch {
		case e.Repeats(i):
		case e.Op == ir.OpIf && i > 0:
			if arg.Op == ir.OpBlock && s.isPool(arg) && mayRunEarly(arg) && allAssign(arg.Statements()) {
				e.Args[i] = open(s.deferMistakes(arg), &statements)
			}
		case s.isPool(arg):
			e.Args[i] = open(arg, &statements)
		default:
			e.Args[i] = named(arg, &statements)
		}
	}
	return ir.Block(e.Span, statements, e)
}

func allAssign(statements []*ir.Expr) bool {
	return !slices.ContainsFunc(statements, func(e *ir.Expr) bool { return e.Op != ir.OpAssign })
}

// deferMistakes returns a copy of a block whose statements can run when they are not needed.
func (s *normaliser) deferMistakes(block *ir.Expr) *ir.Expr {
	vars := ir.Assigned(block.Args...)
	block, twins := ir.Rename(block, vars)
	for i, twin := range twins {
		twin.Lazy, s.pools[twin], s.deals[twin] = true, s.pools[vars[i]], s.deals[vars[i]]
	}
	return block
}

// assign appends an assignment whose value is in normal form.
func (s *normaliser) assign(statements []*ir.Expr, e *ir.Expr) []*ir.Expr {
	if to := e.Args[0]; s.isPool(to) {
		if e.Var.Lazy && to.Op == ir.OpBlock {
			if !allAssign(to.Statements()) {
				return append(statements, e)
			}
			to = s.deferMistakes(to)
		}
		s.pools[e.Var], s.deals[e.Var] = true, s.isDeal(to)
		e.Args[0] = open(to, &statements)
	}
	return append(statements, e)
}

func (s *normaliser) statements(all ...*ir.Expr) (normal []*ir.Expr) {
	for _, e := range all {
		switch e.Op {
		case ir.OpSeq:
			normal = append(normal, s.statements(e.Args...)...)
		case ir.OpAssign:
			normal = s.assign(normal, s.pooled(e).Map(s.expression))
		case ir.OpWhen:
			normal = s.when(normal, e.Map(s.expression))
		case ir.OpFor:
			if unrolled := s.unrollLoop(e); unrolled != nil {
				normal = append(normal, s.statements(unrolled...)...)
				break
			}
			loop := e.Map(s.expression)
			if s.isPool(loop.Args[0]) {
				loop.Args[0] = open(loop.Args[0], &normal)
			}
			normal = append(normal, loop)
		case ir.OpAtOnce:
			normal = append(normal, e.WithArgs(s.statements(e.Args...)...))
		default:
			normal = append(normal, e.Map(s.expression))
		}
	}
	return normal
}

// when appends an `if` statement. Pools that its arms roll only to add them to a variable are rolled ahead of it.
func (s *normaliser) when(statements []*ir.Expr, e *ir.Expr) []*ir.Expr {
	changed := ir.Assigned(e)
	for _, arm := range e.Args[1:] {
		for _, statement := range arm.Args {
			if isSource(statement) && (ir.Annotated(statement).Free.Meets(changed) || !mayRunEarly(statement)) ||
				!isSource(statement) && (statement.Op != ir.OpAssign || s.readsPool(ir.Annotated(statement)) && !s.isPool(statement.Args[0])) {
				return append(statements, e)
			}
		}
	}
	for _, arm := range e.Args[1:] {
		arm.Args = slices.DeleteFunc(arm.Args, func(statement *ir.Expr) bool {
			if isSource(statement) {
				statement.Var.Lazy = true
				statements = append(statements, statement)
			}
			return isSource(statement)
		})
	}
	if slices.ContainsFunc(changed, func(v *ir.Var) bool { return s.pools[v] }) {
		e.Args[0] = named(e.Args[0], &statements)
	}
	return append(statements, e)
}
