// Package ir is the typed form of a model, and its analyses.
//
// One node type, Expr, serves for every expression and statement, so that a
// pass needs cases only for the operations it cares about. The resolver makes
// one tree for each definition. The linker copies those that a question needs
// into a Program, in which every definition is a pure function of its
// parameters, and the operands of any node are independent rolls.
package ir

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Expr is an expression or a statement. The comments on the operations say which fields each uses.
type Expr struct {
	Op   Op
	Span diag.Span
	Type *Type
	Args []*Expr

	Value    value.Value
	Index    int
	Var      *Var
	Vars     []*Var
	Def      *Def
	Swapped  []*Def
	Holds    num.Order
	Rounding num.Rounding
	Shape    *value.Shape
	Domain   *Domain
	Process  *Process

	Marks
	Facts
	// Mentions holds, for a statistic, the definitions that its text names.
	Mentions []*Def
}

// Facts are what the linker has worked out about a node or a definition.
type Facts struct {
	Random bool   // it rolls something itself, whatever its variables hold
	Free   VarSet // the variables that it may read before setting them
	Needs  Needs
	Cost   int // roughly the nodes that one evaluation visits, up to Costly
}

// Costly is the cost of loops, rolls, recursion and all else that is worth remembering.
const Costly = 100

// Needs is the set of things, other than variables, that a value can change with.
type Needs uint64

// The needs. Each of a program's Variables has one of the remaining bits.
const (
	NeedsDepth     Needs = 1 << iota // how far distributions with no end are followed
	NeedsPrecision                   // how closely irrational numbers are bounded
	NeedsChance                      // how chances are computed: exactly, in floats or by sampling
	firstVariable  = iota
)

// NeedsVariable returns the bit of a program's i-th variable. Variables past the last bit share it.
func NeedsVariable(i int) Needs { return 1 << min(firstVariable+i, 63) }

// Var is a parameter or a local variable.
type Var struct {
	Name       string // "" for one that the text does not name
	Span       diag.Span
	Type       *Type
	Repeatable bool // a parameter written x()
	// Lazy marks a named roll. It is rolled ahead of its uses, so an error in it counts only if it is read.
	Lazy bool
}

// DefKind tells how a definition was declared.
type DefKind int

// The kinds of definition.
const (
	DefValue DefKind = iota
	DefInput
	DefData
	DefFunction // written with brackets
)

// Def is a named definition, or a question.
type Def struct {
	Kind   DefKind
	Name   string
	Label  string
	Span   diag.Span
	Params []*Var
	Body   *Expr
	Type   *Type
	Domain *Domain // of an input
	Shares *Def    // the input whose value this one takes once that is set; until then, Body is its own default

	// The linker sets the rest, on its copies.
	Facts
	MayRecurse bool   // it calls itself, or something that does
	Origin     *Def   // the resolver's definition
	Mentions   []*Def // the definitions that its text names
}

// IsProcess reports whether the definition is a process.
func (d *Def) IsProcess() bool { return d.Body.Op == OpProcess }

// Reached lists the linked definition and all that it uses, directly or not, depth first.
func (d *Def) Reached() (all []*Def) {
	seen := map[*Def]bool{}
	var visit func(*Def)
	visit = func(def *Def) {
		if seen[def] {
			return
		}
		seen[def] = true
		all = append(all, def)
		for _, used := range def.Mentions {
			visit(used)
		}
	}
	visit(d)
	return all
}

// Uses reports whether the linked definition uses other, directly or not.
func (d *Def) Uses(other *Def) bool {
	return slices.ContainsFunc(d.Reached(), func(def *Def) bool { return slices.Contains(def.Mentions, other) })
}

// The operands of an OpProcess. Its objectives come last.
const (
	ProcessStart = iota
	ProcessUntil
	ProcessTurn
	ProcessObjectives
)

// Process holds the variables of an OpProcess.
type Process struct {
	States   []*Var
	Turns    *Var
	Minimize []bool // for each objective
	// Players is nil unless it is a game. A game has one objective, which the first player aims at and the second against.
	Players []value.Value

	// Package optimise gives each use of a process its own copy, and sets the rest. It
	// also gives each loop in the turn a Var, which counts the items taken so far.
	Demands  []Demand // on each state, and then of the turns
	Cutoffs  []*Expr  // tests of the turns; the runs that fail one from some turn on may be taken never to end
	Shared   *Def     // what this is a copy of
	EverRead VarSet   // in Shared: the fields that some use reads
}

// The Index of an OpChoose. A process with no players has only the first.
const (
	FirstPlayer = iota
	SecondPlayer
)

// Fields returns the variables of its outcome: the states, and then the turns.
func (p *Process) Fields() VarSet { return VarSet(p.States).With(p.Turns) }

// Program is a model linked for some questions. It is read-only, so goroutines may share it.
type Program struct {
	Queries   []*Def
	Variables []string // the definitions that are set at run time
	Defs      []*Def   // each after those that it uses, recursion aside
}

// Inputs returns the names of the inputs that a query depends on.
func (p *Program) Inputs(query int) (names []string) {
	named := map[string]bool{}
	for _, def := range p.Queries[query].Reached() {
		if def.Kind == DefInput && !named[def.Name] {
			named[def.Name] = true
			names = append(names, def.Name)
		}
	}
	return names
}

// New returns a node.
func New(op Op, at diag.Span, typ *Type, args ...*Expr) *Expr {
	return &Expr{Op: op, Span: at, Type: typ, Args: args}
}

// Const returns a constant.
func Const(at diag.Span, v value.Value) *Expr {
	return &Expr{Op: OpConst, Span: at, Type: TypeOf(v), Value: v}
}

// Local returns a read of a variable.
func Local(at diag.Span, v *Var) *Expr { return &Expr{Op: OpLocal, Span: at, Type: v.Type, Var: v} }

// Assign returns the statement that sets a variable.
func Assign(at diag.Span, v *Var, to *Expr) *Expr {
	return &Expr{Op: OpAssign, Span: at, Var: v, Args: []*Expr{to}}
}

// Block returns the statements followed by their result, or the result alone if there are none.
func Block(at diag.Span, statements []*Expr, result *Expr) *Expr {
	if len(statements) == 0 {
		return result
	}
	return New(OpBlock, at, result.Type, append(slices.Clip(statements), result)...)
}

// Last returns the last operand, which for a block is its result.
func (e *Expr) Last() *Expr { return e.Args[len(e.Args)-1] }

// Statements returns the lines of a block before its result.
func (e *Expr) Statements() []*Expr { return slices.Clip(e.Args[:len(e.Args)-1]) }

// Arguments returns the operands of a call that come before its Replacements.
func (e *Expr) Arguments() []*Expr { return e.Args[:len(e.Args)-len(e.Swapped)] }

// Replacements returns what a call that is not yet linked puts in the place of each of Swapped.
func (e *Expr) Replacements() []*Expr { return e.Args[len(e.Arguments()):] }
