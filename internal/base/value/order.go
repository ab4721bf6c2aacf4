package value

import (
	"cmp"
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

// Hash is equal for values that are Alike.
func (v Value) Hash() uint64 {
	if v.ref != nil {
		return v.ref.hash - uint64(v.tag)
	}
	return uint64(v.n) + uint64(v.tag)*0xd6e8feb86659fd93
}

func mix(hash, next uint64) uint64 {
	hi, lo := bits.Mul64(hash^next^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// hashText is FNV-1a.
func hashText(s string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(s) {
		hash = (hash ^ uint64(s[i])) * 1099511628211
	}
	return hash
}

// Same reports whether no operation can tell a from b, so that one may stand for the
// other. It is stricter than the language's `==`, for which true is 1.
func Same(a, b Value) bool {
	return a == b || a.ref != nil && b.ref != nil && sameObject(a, b)
}

func sameObject(a, b Value) bool { return a.ref.hash == b.ref.hash && Cmp(a, b) == 0 }

// Alike reports whether a and b have the same content, as a reader would judge. Unlike values
// that are the Same, they may differ in the order of their fields, in being data tables or rows, and in being faulty cells.
func Alike(a, b Value) bool { return a.Hash() == b.Hash() && cmpContent(a, b) == 0 }

// Cmp is a total order for sorting, which is 0 only for values that are the Same. Values that are Alike come together.
func Cmp(a, b Value) int {
	order := cmpContent(a, b)
	if order != 0 || a.ref == b.ref {
		return order
	}
	return cmpForms(a, b)
}

// cmpForms orders values that are Alike.
func cmpForms(a, b Value) int {
	if a.ref == b.ref || !a.hasForm() && !b.hasForm() {
		return 0
	}
	order := cmp.Or(cmpBools(a.isTable(), b.isTable()), cmpBools(a.IsErrorCell(), b.IsErrorCell()), cmpShapes(a.ref.shape, b.ref.shape))
	if order != 0 {
		return order
	}
	x, _ := a.PossibleFaces()
	y, _ := b.PossibleFaces()
	return cmp.Or(slices.CompareFunc(a.ref.items, b.ref.items, cmpForms), cmpForms(x, y))
}

func (v Value) hasForm() bool { return v.ref != nil && v.ref.hasForm }

func cmpShapes(a, b *Shape) int {
	if a == b {
		return 0
	}
	return cmp.Or(slices.Compare(a.Names, b.Names), cmpBools(a.IsRow, b.IsRow), cmp.Compare(a.Label, b.Label), cmpBools(a.AnyCase, b.AnyCase))
}

func cmpBools(a, b bool) int { return cmp.Compare(Bool(a).n, Bool(b).n) }

func cmpContent(a, b Value) int {
	if a.tag == b.tag && a.ref == b.ref {
		return cmp.Compare(a.n, b.n)
	}
	if a.Kind() != b.Kind() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	switch a.Kind() {
	case KindNumber:
		x, _ := a.Num()
		y, _ := b.Num()
		return x.Cmp(y)
	case KindText:
		return strings.Compare(a.ref.text, b.ref.text)
	case KindList:
		return cmpLists(a, b)
	case KindRecord:
		return cmpRecords(a.ref, b.ref)
	case KindOpaque:
		x, y := a.Opaque(), b.Opaque()
		if order := strings.Compare(reflect.TypeOf(x).String(), reflect.TypeOf(y).String()); order != 0 {
			return order
		}
		return x.Cmp(y)
	}
	return 0
}

func cmpRecords(a, b *object) int {
	if a.shape != b.shape {
		if order := cmpNames(a.shape, b.shape); order != 0 {
			return order
		}
	}
	return slices.CompareFunc(a.shape.sorted, b.shape.sorted, func(i, j int) int { return cmpContent(a.items[i], b.items[j]) })
}

// cmpNames compares the fields of two shapes as sets.
func cmpNames(a, b *Shape) int {
	return slices.CompareFunc(a.sorted, b.sorted, func(i, j int) int { return strings.Compare(a.Names[i], b.Names[j]) })
}
