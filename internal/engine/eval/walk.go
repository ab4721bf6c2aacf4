package eval

// A fused block (see package fuse) is handed to package pool, which walks its
// pools face by face, or hand by hand. This file reads the block's sources and
// views; folds.go runs its loops, and inputs.go lets one read the result of
// another. What the walk cannot do, and any mistake, is left to the block's plain meaning.

import (
	"errors"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// walk is a compiled fused block.
type walk struct {
	compiler
	block      *ir.Expr
	sources    map[*ir.Var]*source
	folds      []*fold
	taps       []*tap
	stages     []*foldStage
	carried    []*carried
	cuts       map[*ir.Var]*cuts
	inputs     []*input
	result     scalar
	directions ir.Direction // all that some fold must be walked in
	// cardTests holds all that loops over hands can see of a card, or nil if they see the card itself.
	cardTests []cardTest
}

// source is a pool's roll, or a deal.
type source struct {
	*ir.Expr
	operands []scalar

	// For the run at hand, once it is needed:
	roll  *roll
	die   *dist.Dist
	stock pool.Stock
	hands map[int64]*pool.Source
}

// unfit ends a run that has met a value which is not known closely enough.
type unfit struct{}

func (c compiler) fused(e *ir.Expr) rolling {
	w := &walk{compiler: c, block: e, sources: map[*ir.Var]*source{}, cuts: map[*ir.Var]*cuts{}}
	needs := ir.Needs(0)
	for _, statement := range e.Statements() {
		if statement.Op == ir.OpCuts {
			w.cuts[statement.Var] = &cuts{tests: analysis.Compile(host{c}, statement.Args), growth: statement.Growth}
			continue
		}
		needs |= statement.Needs
		if to := statement.Args[0]; to.Op == ir.OpBlock {
			w.addFold(statement.Var, to)
		} else {
			w.sources[statement.Var] = &source{Expr: to, operands: c.operands(to)}
		}
	}
	w.result = c.scalar(e.Last())
	w.arrangeStages()
	w.findCardTests()
	plain := c.block(e)
	run := func(useCuts bool) *dist.Dist { return w.runOr(plain, useCuts) }
	if needs == e.Needs || len(e.Free) > 0 {
		return func() *dist.Dist { return run(true) }
	}
	// Where only a threshold changes, as in a sweep, the whole distribution serves for all but the first.
	asked, whole := cached(c.m, needs, func() *int { return new(int) }), cached(c.m, needs, func() *dist.Dist { return run(false) })
	return func() *dist.Dist {
		times := asked()
		*times++
		if *times == 1 {
			return run(true)
		}
		return whole()
	}
}

func (w *walk) runOr(plain rolling, useCuts bool) (d *dist.Dist) {
	mistake := try(func() { d = w.run(useCuts) })
	if d != nil {
		return d
	}
	if mistake != nil {
		// The mistake may lie in a use that is never reached. If listing every roll cannot show that, it stands.
		defer func() {
			problem := recover()
			if stop, ok := problem.(*budget.Stop); ok && !budget.IsAbort(stop) && stop.Cause == nil {
				panic(mistake)
			} else if problem != nil {
				panic(problem)
			}
		}()
	}
	return plain()
}

// run returns the block's distribution, or nil if it cannot be walked.
func (w *walk) run(useCuts bool) (d *dist.Dist) {
	defer endOn(unfit{})
	for _, s := range w.sources {
		s.roll = nil
	}
	for _, c := range w.cuts {
		c.evaluate(useCuts)
	}
	for _, t := range w.taps {
		t.view = t.read()
	}
	if d := w.sumOfDice(); d != nil {
		return d
	}
	for _, strategy := range w.strategies() {
		if d := w.follow(strategy); d != nil {
			return d
		}
	}
	return nil
}

// follow returns the block's distribution, or nil if the strategy does not lead to it.
func (w *walk) follow(p strategy) (d *dist.Dist) {
	defer endOn(unforeseen{})
	usesRow := true
	for g := w.newGuesses(); ; {
		r := &run{walk: w, strategy: p, guesses: g, usesRow: usesRow}
		r.begin()
		w.m.at = w.block
		switch verdict := r.ask(); {
		case verdict == pool.Unfit:
			panic(unfit{})
		case verdict == pool.Sparse || r.spoiled:
			g, usesRow = w.newGuesses(), usesRow && verdict != pool.Sparse
		case !g.next():
			return g.mixer.Dist()
		}
	}
}

func (r *run) ask() pool.Verdict {
	m := r.m
	if deal := r.folds[0].hands; deal != nil {
		s := r.load(deal)
		r.deck = r.mergedDeck(s.stock)
		return pool.Deal(m.meter, r.deck, int(s.roll.hands), m.size(s.roll), r, m.options.Float)
	}
	stages := make([][]pool.Tap, len(r.stages))
	for i, stage := range r.stages {
		for _, t := range stage.taps {
			tapped := pool.Tap{View: t.view}
			if c := r.cuts[t.count]; c.merges() && c.growth == ir.Steady {
				tapped.Alike = c.representativeCount
			}
			stages[i] = append(stages[i], tapped)
		}
	}
	return pool.Walk(m.meter, stages, r, r.direction == ir.Upward, m.options.Float)
}

// load reads a source's operands, if this run has not yet.
func (w *walk) load(v *ir.Var) *source {
	s, m := w.sources[v], w.m
	if s.roll != nil {
		return s
	}
	r, _, ok := readRoll(s.Expr, evaluate(nil, s.operands))
	if !ok {
		panic(unfit{})
	}
	if s.Op == ir.OpPool {
		s.die = m.inEngine(m.dieOfPool(&r))
		s.stock = pool.Die(m.meter, s.die, m.size(&r))
	} else {
		s.stock = pool.Deck(r.deck)
	}
	s.roll, s.hands = &r, map[int64]*pool.Source{}
	return s
}

// hand returns one hand of a deal, or the only pool of any other source.
func (w *walk) hand(v *ir.Var, i int64) *pool.View {
	s := w.load(v)
	if s.hands[i] == nil {
		s.hands[i] = &pool.Source{Stock: &s.stock, N: w.m.size(s.roll)}
	}
	return pool.Whole(s.hands[i])
}

// readsSources returns the parts of a view that are the walk's sources, or hands of them.
func (w *walk) readsSources(view *ir.Expr) (reads []*ir.Expr) {
	ir.Walk(view, func(e *ir.Expr) bool {
		isSource := w.sources[e.Var] != nil || e.Op == ir.OpIndex && w.sources[e.Args[0].Var] != nil
		if isSource {
			reads = append(reads, e)
		}
		return !isSource
	})
	return reads
}

// view compiles a pool that is only joined and cut.
func (w *walk) view(e *ir.Expr) func() *pool.View {
	if len(w.readsSources(e)) == 0 {
		list := w.scalar(e)
		return func() *pool.View {
			cards := known(must(prim.AsPool(e, known(list()))))
			return pool.Whole(&pool.Source{Stock: new(pool.Deck(cards)), N: len(cards.Items())})
		}
	}
	switch e.Op {
	case ir.OpLocal:
		return func() *pool.View { return w.hand(e.Var, 1) }
	case ir.OpIndex:
		place := w.count(e, 1)
		return func() *pool.View {
			i, hands := place(), w.load(e.Args[0].Var).roll.hands
			if i < 1 || i > hands {
				panic(diag.Errorf(e.Args[1].Span, "there is no hand %d in a deal of %d", i, hands))
			}
			return w.hand(e.Args[0].Var, i)
		}
	case ir.OpAsPool:
		return w.view(e.Args[0])
	case ir.OpAdd:
		a, b := w.view(e.Args[0]), w.view(e.Args[1])
		return func() *pool.View { return pool.Join(a(), b()) }
	case ir.OpIf:
		test, yes, no := w.operand(e, 0), w.view(e.Args[1]), w.view(e.Args[2])
		return func() *pool.View {
			if condition := checkCondition(e.Args[0], known(test())); condition.IsTrue() {
				return yes()
			}
			return no()
		}
	}
	kept, inner := w.count(e, 0), w.view(e.Args[1])
	return func() *pool.View {
		k, view := kept(), inner()
		return view.Cut(int(min(k, int64(view.Keep))), e.Op == ir.OpLowest)
	}
}

func (w *walk) count(e *ir.Expr, i int) func() int64 {
	operand := w.operand(e, i)
	return func() int64 {
		n, err := prim.Count(e.Args[i], known(operand()))
		if errors.Is(err, num.ErrUndecided) {
			panic(unfit{})
		}
		return must(n, err)
	}
}

func known(v value.Value) value.Value {
	if v.Absorbs() || v.Kind() == value.KindMaybe {
		panic(unfit{})
	}
	return v
}

// endOn, when deferred, ends the panic that is the given signal, and no other.
func endOn(signal any) {
	if problem := recover(); problem != nil && problem != signal {
		panic(problem)
	}
}
