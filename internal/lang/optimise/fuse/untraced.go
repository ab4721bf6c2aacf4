package fuse

// Not every list of rolled items can be given its possible faces, and a loop that notices zero counts
// would be wrong without them. So each question is run in the abstract, to see whether such a list can reach such
// a loop. A function is run apart for each kind of arguments, so that no call has a bearing on another.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
)

// A path leads into a value by steps: anItem, or a field's. The empty path is the value itself.
const (
	anItem   = "item/"
	anywhere = "*" // ends a path, and stands for that part and all inside it
)

func fieldStep(name string) string { return "." + name + "/" }

// sketch is what is known of a value. Its map is never changed.
type sketch struct {
	rolled   bool                // it may depend on a roll or a choice
	untraced map[string]*ir.Expr // by path, the lists in it that lack their faces
}

func (s sketch) or(other sketch) sketch {
	all := map[string]*ir.Expr{}
	maps.Copy(all, other.untraced)
	maps.Copy(all, s.untraced)
	return sketch{s.rolled || other.rolled, all}
}

func untracedAt(path string, list *ir.Expr) sketch {
	return sketch{true, map[string]*ir.Expr{path: list}}
}

// inside returns the sketch of a value that holds s one step in.
func (s sketch) inside(step string) sketch {
	outer := sketch{rolled: s.rolled}
	for _, path := range slices.Sorted(maps.Keys(s.untraced)) {
		longer := step + path
		if steps := strings.SplitAfter(longer, "/"); len(steps) > deepestList+1 {
			longer = strings.Join(steps[:deepestList], "") + anywhere
		}
		outer = outer.or(untracedAt(longer, s.untraced[path]))
	}
	return outer
}

// part returns the sketch of what lies one step into s.
func (s sketch) part(step string) sketch {
	inner := sketch{s.rolled, map[string]*ir.Expr{}}
	for path, list := range s.untraced {
		if rest, ok := strings.CutPrefix(path, step); ok {
			inner.untraced[rest] = list
		}
	}
	if list := s.untraced[anywhere]; list != nil {
		inner.untraced[anywhere] = list
	}
	return inner
}

// culprit returns the expression that leaves the value itself without its faces, or nil.
func (s sketch) culprit() *ir.Expr {
	if list := s.untraced[""]; list != nil {
		return list
	}
	return s.untraced[anywhere]
}

// sketcher runs a program over sketches, again and again until none grows.
type sketcher struct {
	*flows
	frames map[string]*frame
	round  int
	grew   bool
	err    error
}

// frame is a definition, called with one kind of arguments.
type frame struct {
	*sketcher
	vars    map[*ir.Var]sketch // and under nil, the result
	lastRun int
}

// place says how an expression comes to be evaluated.
type place struct {
	byChance bool // a roll decides whether it is
	repeated bool // in a loop, a turn or a recursion
}

func checkTraced(f *flows, queries []*ir.Def) error {
	s := &sketcher{flows: f, frames: map[string]*frame{}, grew: true}
	for s.grew && s.err == nil {
		s.round, s.grew = s.round+1, false
		for _, query := range queries {
			s.call(query, nil)
		}
	}
	return s.err
}

func (s *sketcher) call(def *ir.Def, args []sketch) sketch {
	key := fmt.Sprintf("%p", def)
	for _, arg := range args {
		key += fmt.Sprint(";", arg.rolled)
		for _, path := range slices.Sorted(maps.Keys(arg.untraced)) {
			key += fmt.Sprintf(" %s %p", path, arg.untraced[path])
		}
	}
	f := s.frames[key]
	if f == nil {
		f = &frame{sketcher: s, vars: map[*ir.Var]sketch{}}
		s.frames[key] = f
		for i, arg := range args {
			f.vars[def.Params[i]] = arg
		}
	}
	if f.lastRun < s.round {
		f.lastRun = s.round
		f.give(nil, f.run(def.Body, place{repeated: def.MayRecurse}))
	}
	return f.vars[nil]
}

func (f *frame) give(v *ir.Var, more sketch) {
	old := f.vars[v]
	all := old.or(more)
	f.vars[v], f.grew = all, f.grew || all.rolled != old.rolled || len(all.untraced) > len(old.untraced)
}

func (f *frame) anyRolled(vars []*ir.Var) bool {
	return slices.ContainsFunc(vars, func(v *ir.Var) bool { return f.vars[v].rolled })
}

func (f *frame) run(e *ir.Expr, at place) sketch {
	args, rolled := make([]sketch, len(e.Args)), e.Op.IsRoll()
	inner := place{at.byChance, at.repeated || e.Op == ir.OpProcess}
	for i, arg := range e.Args {
		args[i] = f.run(arg, inner)
		rolled = rolled || args[i].rolled
		if i == 0 && (e.Op == ir.OpIf || e.Op == ir.OpWhen) {
			inner.byChance = inner.byChance || args[0].rolled
		} else if i == 0 && len(e.Vars) > 0 {
			f.enterLoop(e, args[0])
			inner = place{inner.byChance || args[0].rolled, true}
		}
	}
	switch {
	case e.Op == ir.OpAssign:
		f.give(e.Var, args[0].or(sketch{rolled: at.byChance && !f.isSetOnce(e.Var)}))
	case e.Op == ir.OpChoose:
		f.give(e.Var, args[0].part(anItem).or(sketch{rolled: true}))
	case e.Op.IsStatement():
	case e.Op.IsStatistic():
		return sketch{rolled: f.anyRolled(e.Free)}
	case e.Op == ir.OpBlock:
		return args[len(args)-1]
	case e.Op == ir.OpCall:
		return f.call(e.Def, args)
	default:
		return f.result(e, args, rolled, at).or(sketch{rolled: rolled})
	}
	return sketch{}
}

func (f *frame) enterLoop(loop *ir.Expr, list sketch) {
	item := list.part(anItem)
	if loop.Args[0].Op != ir.OpFaces && len(loop.Vars) > 1 {
		item = item.part(anItem)
	}
	for _, v := range loop.Vars {
		f.give(v, item)
	}
}

// faces refuses pools whose faces are untraced, unless the loop over them ignores zero counts.
func (f *frame) faces(e *ir.Expr, pools sketch) sketch {
	list := e
	for f.parents[list] != nil && f.parents[list].Op == ir.OpBlock && f.parents[list].Last() == list {
		list = f.parents[list]
	}
	loop := f.parents[list]
	inLoop := loop != nil && len(loop.Vars) > 1 && loop.Args[0] == list
	if culprit := pools.culprit(); culprit != nil && f.err == nil && e.Index != ir.IgnoresZeros && (!inLoop || !f.ignoresZeros(loop)) {
		f.err = diag.Errorf(culprit.Span, "the possible faces of this list cannot be told, and a loop over `faces` needs those that no die shows").
			WithHint("write it as a pool, such as `pool(3, d6)`; or put the loop's body under `if n > 0` and compare neighbouring faces, as `longest_run` does")
	}
	if pools.rolled && (!inLoop || list != e) {
		return untracedAt(anywhere, e) // the rows are followed only straight into a loop
	}
	return pools
}

// result follows a value through the operations that faceKeeper follows it back through. Any other loses its faces.
func (f *frame) result(e *ir.Expr, args []sketch, rolled bool, at place) (s sketch) {
	last := len(args) - 1
	switch e.Op {
	case ir.OpLocal:
		return f.vars[e.Var]
	case ir.OpVariable, ir.OpHand, ir.OpAdmit, ir.OpRepeat, ir.OpDraw, ir.OpAsPool, ir.OpHighest, ir.OpLowest, ir.OpSort, ir.OpReverse:
		return args[last]
	case ir.OpGiven:
		return args[0]
	case ir.OpIf:
		return args[1].or(args[2])
	case ir.OpAdd, ir.OpFaces:
		for _, arg := range args {
			s = s.or(arg)
		}
		if e.Op == ir.OpFaces {
			return f.faces(e, s)
		}
	case ir.OpDeal, ir.OpSubpools:
		return args[last].inside(anItem).or(untracedAt("", e))
	case ir.OpIndex, ir.OpPick, ir.OpLargest, ir.OpSmallest:
		return args[0].part(anItem)
	case ir.OpField:
		return args[0].part(fieldStep(e.Value.Text()))
	case ir.OpSetField:
		return args[0].or(args[1].inside(fieldStep(e.Value.Text())))
	case ir.OpRecord:
		for i, name := range e.Shape.Names {
			s = s.or(args[i].inside(fieldStep(name)))
		}
	case ir.OpProcess:
		for _, v := range e.Process.States {
			s = s.or(f.vars[v].inside(fieldStep(v.Name)))
		}
	case ir.OpList, ir.OpPool:
		return f.list(e, args, at)
	case ir.OpEach, ir.OpEachJoin:
		return f.comprehension(e, args, rolled)
	case ir.OpSetItem:
		if s = args[0].or(args[last].inside(anItem)); rolled || at.byChance {
			s = s.or(untracedAt("", e))
		}
	case ir.OpRange:
		if rolled {
			return untracedAt("", e)
		}
	default:
		if rolled && !e.Type.IsNumeric() {
			return untracedAt(anywhere, e)
		}
	}
	return s
}

func (f *frame) list(e *ir.Expr, args []sketch, at place) (s sketch) {
	for _, arg := range args {
		s = s.or(arg.inside(anItem))
	}
	for _, item := range itemsOf(e) {
		// In a loop, a roll that decides which values are added is as good as a roll of the values.
		if !f.anyRolled(item.Free) && (item.Random || len(item.Free) == 0 || !at.byChance || !at.repeated) {
			continue
		}
		if roll := f.rollOf(item); roll == nil || f.anyRolled(roll.Free) {
			return s.or(untracedAt("", e))
		}
	}
	return s
}

// comprehension takes the inner loops of e to be part of it.
func (f *frame) comprehension(e *ir.Expr, args []sketch, rolled bool) sketch {
	items := args[2]
	if e.Op == ir.OpEachJoin {
		items = items.part(anItem)
	}
	s := items.inside(anItem)
	if list := args[0].culprit(); list != nil {
		return s.or(untracedAt("", list))
	}
	item := innermostItem(e)
	ofFaces := e.Args[0].Op == ir.OpFaces
	if !rolled || item.Op == ir.OpLocal && item.Var == e.Vars[0] && (ofFaces || len(e.Vars) == 1) {
		return s
	}
	if list := args[2].culprit(); list != nil && e.Op == ir.OpEachJoin {
		return s.or(untracedAt("", list))
	}
	// The list is given a name before its faces are worked out, so it does not matter that it is random.
	plain := ir.Clone(e)
	plain.Args[0] = namedOperands(plain.Args[0], new([]*ir.Expr))
	readsCount := ofFaces && len(item.Free.Within(e.Vars[1:])) > 0
	readsRolls := f.anyRolled(e.Args[1].Free) || f.anyRolled(e.Args[2].Free)
	if readsCount || readsRolls && !args[0].rolled || poolsOf(plain) == nil {
		return s.or(untracedAt("", e))
	}
	return s
}
