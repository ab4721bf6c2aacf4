package value

import (
	"cmp"
	"slices"
)

// faceSet holds the faces that a list's items could have shown.
type faceSet struct {
	faces  Value
	isPool bool
}

// Pool returns dice or cards that have no order of their own: a list that is
// always sorted high to low, and that knows the faces that its items could
// have shown. It takes over items; they and the list of faces must be sorted so.
func Pool(items []Value, faces Value) Value {
	pool := List(items)
	pool.ref.setFaces(faceSet{faces, true})
	return pool
}

// WithFaces returns a list like v, which may be a pool, with other possible faces.
func (v Value) WithFaces(faces Value) Value {
	list := *v.ref
	list.setFaces(faceSet{faces, v.IsPool()})
	return boxed(KindList, &list)
}

func (o *object) setFaces(set faceSet) {
	o.extra = set
	o.hasForm = o.hasForm || set.faces.hasForm()
}

// WithoutFaces returns v with every pool in it as a plain list, so that values that read the same are Alike.
func (v Value) WithoutFaces() Value { return v.forgetFaces(false) }

// WithOwnFaces is WithoutFaces, but each pool stays a pool, whose possible faces are those that it shows.
func (v Value) WithOwnFaces() Value { return v.forgetFaces(true) }

func (v Value) forgetFaces(keepsPools bool) Value {
	if !v.HoldsFaces() {
		return v
	}
	items := make([]Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = item.forgetFaces(keepsPools)
	}
	switch {
	case v.Kind() == KindRecord:
		return Record(v.Shape(), items)
	case keepsPools && v.IsPool():
		return Pool(items, List(slices.CompactFunc(slices.Clone(items), Same)))
	}
	return List(items)
}

// HoldsFaces reports whether v, or anything in it, knows its possible faces.
func (v Value) HoldsFaces() bool {
	_, hasFaces := v.PossibleFaces()
	return hasFaces || slices.ContainsFunc(v.Items(), Value.HoldsFaces)
}

// PossibleFaces returns the list of a pool's faces. It reports false unless v was made by Pool or WithFaces.
func (v Value) PossibleFaces() (Value, bool) {
	if v.ref == nil {
		return Value{}, false
	}
	set, ok := v.ref.extra.(faceSet)
	return set.faces, ok
}

// IsPool reports whether v was made by Pool.
func (v Value) IsPool() bool {
	if v.ref == nil {
		return false
	}
	set, _ := v.ref.extra.(faceSet)
	return set.isPool
}

// Descending is the order of a pool's items and faces, and the reverse of the language's `sort`. Numbers go by their
// least possible value, so that the tail of an endless roll comes first. A boolean stands beside the number that it
// equals. Records go by their fields, in the order that those are written.
func Descending(a, b Value) int {
	order := cmpRanks(b, a)
	if order != 0 {
		return order
	}
	return Cmp(b, a)
}

// cmpRanks is 0 for values that only differ in how they are spelled.
func cmpRanks(a, b Value) int {
	switch {
	case a.Kind() != b.Kind() && max(a.Kind(), b.Kind()) == KindBool:
		x, _ := a.Num()
		y, _ := b.Num()
		return x.Cmp(y)
	case a.Kind() == KindList && b.Kind() == KindList:
		return slices.CompareFunc(a.ref.items, b.ref.items, cmpRanks)
	case a.Kind() == KindRecord && b.Kind() == KindRecord:
		return cmp.Or(slices.CompareFunc(a.ref.items, b.ref.items, cmpRanks), slices.Compare(a.ref.shape.Names, b.ref.shape.Names))
	}
	return cmpContent(a, b)
}

func cmpLists(a, b Value) int {
	if order := slices.CompareFunc(a.ref.items, b.ref.items, cmpContent); order != 0 {
		return order
	}
	if a.IsPool() != b.IsPool() {
		return cmpBools(a.IsPool(), b.IsPool())
	}
	// A plain list has the number 0 for its faces, which sorts before any list.
	x, _ := a.PossibleFaces()
	y, _ := b.PossibleFaces()
	return cmpContent(x, y)
}
