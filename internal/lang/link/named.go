package link

// A name holds one value, so all the mentions of a random definition in one
// question must see the same roll. If it is mentioned once, its roll takes the
// mention's place. Otherwise the roll is assigned to a variable at the lowest
// node above all the mentions, and outside any loop. After that no two
// operands share a roll, and everything outside that node stays independent.
//
// The roll is a call, whose distribution is computed only once, unless the
// definition uses a roll that is also needed outside it. Then it is opened: its
// body is copied in, and the mentions there count too (sharing.go).

import (
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// An opened definition is linked on its own only for `explain` to describe it. In a
// long chain that would cost quadratic time, so such definitions get this many nodes in all.
const mostNodesToExplain = 100_000

// bindNamedRolls leaves no bare mentions in any definition.
func (l *linker) bindNamedRolls(queries []*ir.Def) {
	bodies, nodes := map[*ir.Def]*ir.Expr{}, 0
	sharing := newSharing(l.defs, l.rank)
	var bind func(def *ir.Def)
	bind = func(def *ir.Def) {
		if bodies[def] != nil {
			return
		}
		bodies[def] = ir.Clone(def.Body)
		bindIn(bodies[def], sharing)
		for e := range ir.Nodes(bodies[def]) {
			nodes++
			if e.Def != nil {
				bind(e.Def)
			}
		}
	}
	for _, query := range queries {
		bind(query)
	}
	nodes = 0
	for _, def := range l.defs {
		if !def.Random || nodes < mostNodesToExplain {
			bind(def)
		}
	}
	for _, def := range l.defs {
		def.Body = bodies[def]
		if def.Body == nil {
			def.Body = &ir.Expr{Op: ir.OpFail, Span: def.Span, Value: value.Text("`" + def.Name + "` is not linked")}
		}
	}
	ir.AnnotateAll(l.defs)
}

// namedRoll is a random definition as one question sees it.
type namedRoll struct {
	*ir.Def
	count    int        // of its mentions
	isOpened bool       // its body is copied in
	mentions []*ir.Expr // those met so far
	firstMet int        // the binder's clock at the first
}

// binder walks a question once. A roll is placed when its last mention has been met.
type binder struct {
	sharing *sharing
	rolls   map[*ir.Def]*namedRoll
	path    []*ancestor // from the root down to the node at hand
	clock   int         // the nodes entered so far
}

type ancestor struct {
	*ir.Expr
	entered   int
	outOfLoop *ancestor // itself, or else the outermost loop around it
	due       []*namedRoll
}

// bindIn removes the bare mentions from root, in place.
func bindIn(root *ir.Expr, s *sharing) {
	(&binder{sharing: s, rolls: s.rollsBehind(root)}).visit(root, nil)
}

func (b *binder) visit(e *ir.Expr, loop *ancestor) {
	b.clock++
	here := &ancestor{Expr: e, entered: b.clock, outOfLoop: loop}
	if loop == nil {
		here.outOfLoop = here
	}
	for loop == nil && isNamedRoll(e) && b.rolls[e.Def].count == 1 {
		*e = *b.rolls[e.Def].rollAt(e)
	}
	b.path = append(b.path, here)
	if isNamedRoll(e) {
		b.meet(e)
	} else if e.Op == ir.OpName {
		e.Op = ir.OpCall
	}
	for i, arg := range e.Args {
		switch {
		case e.Encloses(i):
			bindIn(arg, b.sharing)
		case e.Repeats(i):
			b.visit(arg, here.outOfLoop)
		default:
			b.visit(arg, loop)
		}
	}
	for len(here.due) > 0 {
		// The definition that was finished last goes in first, so that the others come ahead of it.
		roll := slices.MaxFunc(here.due, func(x, y *namedRoll) int { return b.sharing.rank[x.Def] - b.sharing.rank[y.Def] })
		here.due = slices.DeleteFunc(here.due, func(other *namedRoll) bool { return other == roll })
		b.visit(roll.assignIn(e), nil)
	}
	b.path = b.path[:len(b.path)-1]
}

func isNamedRoll(e *ir.Expr) bool { return e.Op == ir.OpName && e.Def.Random }

// meet counts a mention. After the last, the roll is due at the lowest node above them all.
func (b *binder) meet(mention *ir.Expr) {
	roll := b.rolls[mention.Def]
	roll.mentions = append(roll.mentions, mention)
	if len(roll.mentions) == 1 {
		roll.firstMet = b.clock
	}
	if len(roll.mentions) < roll.count {
		return
	}
	lowestSince := func(clock int) int {
		return sort.Search(len(b.path), func(i int) bool { return b.path[i].entered > clock }) - 1
	}
	i := lowestSince(b.path[lowestSince(roll.firstMet)].outOfLoop.entered)
	// A statement gets a neighbour, and a list stays next to the sum that takes it apart.
	if op := b.path[i].Op; i > 0 && (op.IsStatement() && op != ir.OpSeq || b.path[i-1].Op.Reduces()) {
		i--
	}
	b.path[i].due = append(b.path[i].due, roll)
}

// rollAt returns the code that rolls the definition in place of a mention.
func (r *namedRoll) rollAt(mention *ir.Expr) *ir.Expr {
	if r.isOpened {
		return ir.Fresh(r.Body)
	}
	call := ir.Clone(mention)
	call.Op = ir.OpCall
	return call
}

// assignIn gives the roll a variable, set just ahead of its first mention under e. It returns the assignment.
func (r *namedRoll) assignIn(e *ir.Expr) *ir.Expr {
	v := &ir.Var{Name: r.Name, Span: r.Span, Type: r.Type, Lazy: true}
	assign := ir.Assign(r.mentions[0].Span, v, r.rollAt(r.mentions[0]))
	for _, mention := range r.mentions {
		*mention = *mention.NewRead(v)
	}
	if e.Is(ir.OpBlock, ir.OpSeq) {
		first := slices.IndexFunc(e.Args, func(arg *ir.Expr) bool {
			return ir.Any(arg, func(node *ir.Expr) bool { return node.Var == v })
		})
		e.Args = slices.Insert(e.Args, first, assign)
	} else {
		*e = *ir.Block(e.Span, []*ir.Expr{assign}, new(*e))
	}
	return assign
}
