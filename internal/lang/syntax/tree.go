// Package syntax turns a model's text into a tree, and tidies that text.
// It knows nothing of values or of what names mean.
package syntax

import "github.com/savant/savant/internal/base/diag"

// File is a parsed model.
type File struct {
	Source *diag.File
	// Doc is the `##` comment that opens the file, unless it stands directly
	// above an input, a definition or a process, which then owns it.
	Doc   Doc
	Decls []Decl
}

// Doc is a run of `##` lines, without the marks.
type Doc struct {
	Label string // the first line
	Help  string // the other lines, joined by newlines
}

// Decl is a top-level declaration.
type Decl interface {
	Where() diag.Span
	decl()
}

type (
	// Use is `use "path"` or `use "path" as name`.
	Use struct {
		diag.Span
		Path *Text
		As   *Name // nil without `as`
	}

	// Data is `data Name from "path" key a, b label c, d`, in which the key and the label are optional.
	Data struct {
		diag.Span
		Doc        Doc
		Name       *Name
		Path       *Text
		Key, Label []*Name
	}

	// Group is `group "Title"` or `group "Title" folded`. It heads the inputs below it.
	Group struct {
		diag.Span
		Title  *Text
		Folded bool
	}

	// Input is `input name: domain = default`.
	Input struct {
		diag.Span
		Doc     Doc
		Name    *Name
		Domain  Node
		Default Node // nil without `=`
	}

	// Definition is `name = body` or `name(params) = body`, or a result:
	// `show name as format = body`, in which the format and the body are optional.
	Definition struct {
		diag.Span
		Doc        Doc
		Name       *Name
		IsFunction bool // written with brackets, even empty ones
		Params     []*Param
		Show       bool
		Format     Node // a *Name or a *Call, or nil
		Body       Node // nil when `show` marks a name that is defined elsewhere
	}

	// Alias is `alias name: "Spelling", "Another"`: what published tables call the name.
	Alias struct {
		diag.Span
		Name      *Name
		Spellings []*Text
	}

	// Check is `check condition`.
	Check struct {
		diag.Span
		Doc       Doc
		Condition Node
	}

	// Process is `process name(params) { state … until … turn { … } maximize … }`.
	Process struct {
		diag.Span
		Doc        Doc
		Name       *Name
		IsFunction bool // written with brackets
		Params     []*Param
		Players    *Players // or nil
		States     []*State
		Until      Node
		Turn       *Block
		Objectives []*Objective // in order of priority
		Docs       map[int]Doc  // of whatever has one inside it, by where that starts
	}
)

func (*Use) decl()        {}
func (*Data) decl()       {}
func (*Group) decl()      {}
func (*Input) decl()      {}
func (*Definition) decl() {}
func (*Alias) decl()      {}
func (*Check) decl()      {}
func (*Process) decl()    {}

// Param is a parameter: `x`, or `x()` for a roll that can be repeated.
type Param struct {
	Name       *Name
	Repeatable bool
}

// State is `state name as format = start` in a process.
type State struct {
	diag.Span
	Doc    Doc
	Name   *Name
	Format Node // a *Name or a *Call, or nil
	Start  Node
}

// Players is `players first, second` in a process.
type Players struct {
	diag.Span
	Names []Node
}

// Objective is one expression of a `maximize` or `minimize` line.
type Objective struct {
	diag.Span
	Doc      Doc
	Keyword  diag.Span // that starts its line
	Minimize bool
	Value    Node
	Format   Node // a *Name or a *Call, or nil
}

// Node is an expression or a statement. One type serves both because `if`,
// `case`, `pick` and braces can be either; the resolver tells which from their place.
type Node interface {
	Where() diag.Span
	node()
}

type (
	// Name is an identifier. `true`, `false` and `d20` are names too.
	Name struct {
		diag.Span
		Name string
	}

	// Number is a literal such as `12`, `0.5`, `1_000`, `1e-6` or `25%`.
	Number struct {
		diag.Span
		Digits  string // without underscores or the percent sign
		Percent bool
	}

	// Dice is a literal such as `3d6`, `4d6dl1` or `d6!`.
	Dice struct {
		diag.Span
		Count, Sides string
		Fate         bool     // the faces are -1, 0 and 1
		Rerolls      []string // the faces that are rolled again, once
		Explodes     bool
		Keep         string // how many are kept, or "" for all
		Drops        bool   // Keep is how many are not kept
		KeepLowest   bool
	}

	// Text is a quoted text with nothing interpolated.
	Text struct {
		diag.Span
		Value string
	}

	// Template is a quoted text with `{…}` in it. Its literal parts are *Text.
	Template struct {
		diag.Span
		Parts []Node
	}

	// Paren is `(inner)`.
	Paren struct {
		diag.Span
		Inner Node
	}

	// Unary is `-x`, `+x` or `not x`.
	Unary struct {
		diag.Span
		Op      string
		Operand Node
	}

	// Binary is one of `+ - * / ^ mod and or in given`, or `not in`.
	Binary struct {
		diag.Span
		Op          string
		OpSpan      diag.Span
		Left, Right Node
	}

	// Comparison is a chain such as `a < b <= c`, with one operand more than operators.
	Comparison struct {
		diag.Span
		Ops      []string // == != < <= > >=
		Operands []Node
	}

	// Range is `from..to` or `from..to step size`.
	Range struct {
		diag.Span
		From, To Node
		Step     Node // or nil
	}

	// List is `[a, b]`.
	List struct {
		diag.Span
		Items []Node
	}

	// Comprehension is `[item for x in xs if condition for y in ys]`.
	Comprehension struct {
		diag.Span
		Item    Node
		Clauses []*Clause
	}

	// Record is `{name: value, other: value}`.
	Record struct {
		diag.Span
		Names  []*Name
		Values []Node
	}

	// Index is `list[index]`.
	Index struct {
		diag.Span
		Of, Index Node
	}

	// Field is `record.name` or `model.name`.
	Field struct {
		diag.Span
		Of   Node
		Name *Name
	}

	// Call is `callee(a, name = b)`.
	Call struct {
		diag.Span
		Callee Node
		Args   []*Arg
	}

	// If is `if condition then a else b`.
	If struct {
		diag.Span
		Condition, Then Node
		Else            Node // or nil
	}

	// Case is `case { condition: a, else: b }`, or `pick { chance: a, else: b }`.
	Case struct {
		diag.Span
		Pick bool
		Arms []*Arm
		Else Node // or nil
	}

	// Block is statements in braces.
	Block struct {
		diag.Span
		Lines []Node
	}

	// Assign is `target = value`, `+=` or `-=`. The target is a *Name, perhaps inside *Index and *Field.
	Assign struct {
		diag.Span
		Op            string
		Target, Value Node
	}

	// For is `for a, b in items { … }`.
	For struct {
		diag.Span
		Names []*Name
		In    Node
		Body  *Block
	}

	// Choose is `choose name in options if condition`, or `player chooses …`.
	Choose struct {
		diag.Span
		Keyword   diag.Span
		Player    Node // or nil
		Name      *Name
		In        Node
		Condition Node // or nil
	}

	// AtOnce is `at once { … }`.
	AtOnce struct {
		diag.Span
		Body *Block
	}
)

// Clause is `for a, b in items` in a comprehension, with the `if` that follows it.
type Clause struct {
	Names     []*Name
	In        Node
	Condition Node // or nil
}

// Arg is an argument of a call.
type Arg struct {
	Name  Node // nil, a *Name, or a *Field such as `rolls.bonus`
	Value Node
}

// Arm is `when: then` in a case or a pick.
type Arm struct {
	When, Then Node
}

func (*Name) node()          {}
func (*Number) node()        {}
func (*Dice) node()          {}
func (*Text) node()          {}
func (*Template) node()      {}
func (*Paren) node()         {}
func (*Unary) node()         {}
func (*Binary) node()        {}
func (*Comparison) node()    {}
func (*Range) node()         {}
func (*List) node()          {}
func (*Comprehension) node() {}
func (*Record) node()        {}
func (*Index) node()         {}
func (*Field) node()         {}
func (*Call) node()          {}
func (*If) node()            {}
func (*Case) node()          {}
func (*Block) node()         {}
func (*Assign) node()        {}
func (*For) node()           {}
func (*Choose) node()        {}
func (*AtOnce) node()        {}
