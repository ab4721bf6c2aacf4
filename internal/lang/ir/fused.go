package ir

import "github.com/savant/savant/internal/base/value"

// Direction is a set of the orders in which faces can be walked.
type Direction uint8

// The directions.
const (
	Downward Direction = 1 << iota
	Upward
)

// Marks are what the passes over pools have found out about a node.
type Marks struct {
	Fused        bool // an OpBlock is a walk over pools
	Unchecked    bool // an OpLocal passes a lazy variable's mistake on as a value
	KeepsFaces   bool // a list must know the faces that its items could have shown
	IgnoresZeros bool // the loop over an OpFaces comes out the same without the faces that no die shows
	PerDie       bool // the loop over an OpFaces treats each die as if it were alone, so a tail can serve as one face

	// Faces says in which order the loop over an OpFaces must see them. If it may be either, it sees the highest first.
	Faces Direction
	// Settles marks an OpFor that finds one die: walked in such a direction, its first result is its last.
	// Its Var is true from the face on which it finds the die, and the die is the first thing that it gives.
	Settles Direction
	Growth  Growth
}

// Growth says what is added to the variable of an OpCuts, apart from its tests.
type Growth uint8

// The growths.
const (
	Steady  Growth = iota // nothing, so any two values that the tests leave alike are alike
	Rises                 // only the values above all that the tests tell apart are
	MayFall               // and even those only as long as it does not fall
)

// IsFused reports whether e is a walk over pools.
func (e *Expr) IsFused() bool { return e.Op == OpBlock && e.Fused }

// Selects reports whether a comprehension lists nothing but the items, or the faces, that it runs over.
func Selects(each *Expr) bool {
	inner := each
	for inner.Op == OpEachJoin && inner.Args[2].Op.IsComprehension() {
		inner = inner.Args[2]
	}
	item := inner.Args[2]
	return inner.Op == OpEach && item.Op == OpLocal && item.Var == each.Vars[0] && (len(each.Vars) == 1 || each.Args[0].Op == OpFaces)
}

// NamesFaces reports whether e is a pool of no dice, which says what the faces of some list are.
func NamesFaces(e *Expr) bool {
	return e.Op == OpPool && e.Args[0].Op == OpConst && e.Args[0].Value == value.Int(0)
}
