package ir

// The marks that package fuse leaves in a node's Index.
const (
	// Fused marks an OpBlock as a walk over pools.
	Fused = 1
	// Unchecked marks an OpLocal that passes a lazy variable's mistake on as a value.
	Unchecked = 1
	// KeepsFaces marks a list that must know the faces that its items could have shown.
	KeepsFaces = 1
	// IgnoresZeros marks an OpFaces whose loop comes out the same without the faces that no die shows.
	IgnoresZeros = 1

	// An OpCuts lists every comparison that is made of a variable. With no mark,
	// any two values that compare the same are alike. CutsAbove says that the
	// variable also grows, so that only the values above all the bounds are.
	// CutsIfRising says that it is also added to, so that even this holds only if it never falls.
	// If its Value is true, all the values below the bounds are wanted as they are.
	CutsAbove    = 1
	CutsIfRising = 2
)

// IsFused reports whether e is a walk over pools.
func (e *Expr) IsFused() bool { return e.Op == OpBlock && e.Index == Fused }
