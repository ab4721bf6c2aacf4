// Package value holds what an expression can come to: numbers, booleans,
// texts, lists and records. Values are immutable, and a small number or a
// boolean needs no allocation.
package value

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// Value is any value. The zero Value is the number 0.
type Value struct {
	n int64
	// tag is 0 for a small whole number and the denominator of a small
	// fraction. For anything else it is the negated Kind.
	tag int64
	ref *object
}

// object is the part of a Value that does not fit in its words.
type object struct {
	hash    uint64
	size    int   // the values inside, at any depth
	depth   int32 // of the lists and records inside one another
	inexact bool
	hasForm bool   // it is or holds a record or a faulty cell, so it may be Alike another value without being the Same
	text    string // a text, or the reason for an undecided value
	number  num.Num
	items   []Value
	shape   *Shape
	extra   any // an Opaque, or the *keys of a data table
}

// Kind tells values apart. Values sort in the order of their kinds.
type Kind int

// The kinds.
const (
	KindNumber Kind = iota + 1
	KindBool
	KindText
	KindList
	KindRecord
	KindOpaque
	KindMaybe   // a boolean that an interval leaves undecided
	KindUnknown // any value at all: it hangs on something undecided
	KindNever   // a run that never ends, or something read from one (never.go)
)

// Opaque is a value that only its maker can look into.
type Opaque interface {
	Hash() uint64
	// Cmp is a total order on opaque values of the same Go type.
	Cmp(other Opaque) int
	String() string
}

// Int returns a whole number.
func Int(n int64) Value { return Value{n: n} }

// Number returns any number.
func Number(x num.Num) Value {
	n, d, small := x.Small()
	switch {
	case !small:
		return boxed(KindNumber, &object{number: x, hash: x.Hash(), size: x.Bits() / 512, inexact: !x.IsExact()})
	case d == 1:
		return Value{n: n}
	}
	return Value{n: n, tag: d}
}

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{n: 1, tag: -int64(KindBool)}
	}
	return Value{tag: -int64(KindBool)}
}

// Text returns a text.
func Text(s string) Value {
	return boxed(KindText, &object{text: s, hash: hashText(s), size: len(s) / 16})
}

// List returns a list, which takes over items.
func List(items []Value) Value {
	o := container(items)
	for _, item := range items {
		o.hash = mix(o.hash, item.Hash())
	}
	return boxed(KindList, o)
}

// Maybe returns a boolean that could be either, and why.
func Maybe(reason string) Value { return boxed(KindMaybe, &object{text: reason, inexact: true}) }

// Unknown returns a value of which nothing is known, and why.
func Unknown(reason string) Value { return boxed(KindUnknown, &object{text: reason, inexact: true}) }

// Wrap returns an opaque value.
func Wrap(o Opaque) Value { return boxed(KindOpaque, &object{extra: o, hash: o.Hash()}) }

func boxed(kind Kind, o *object) Value { return Value{tag: -int64(kind), ref: o} }

func container(items []Value) *object {
	o := &object{items: items, size: len(items), depth: 1, hash: uint64(len(items))}
	for _, item := range items {
		if item.ref != nil {
			o.size, o.depth = o.size+item.ref.size, max(o.depth, item.ref.depth+1)
			o.inexact = o.inexact || item.ref.inexact
			o.hasForm = o.hasForm || item.ref.hasForm
		}
	}
	return o
}

// Kind returns what sort of value v is.
func (v Value) Kind() Kind {
	if v.tag >= 0 {
		return KindNumber
	}
	return Kind(-v.tag)
}

// Int returns v if it is a whole number that fits; a boolean is not one.
func (v Value) Int() (int64, bool) { return v.n, v.tag == 0 }

// Small returns v in lowest terms if it is a number whose parts fit.
func (v Value) Small() (n, d int64, ok bool) { return v.n, max(v.tag, 1), v.tag >= 0 }

// Num returns v as a number. A boolean counts as 0 or 1.
func (v Value) Num() (num.Num, bool) {
	if v.tag >= 0 {
		return num.Reduced(v.n, max(v.tag, 1)), true
	}
	switch v.Kind() {
	case KindNumber:
		return v.ref.number, true
	case KindBool:
		return num.Int(v.n), true
	case KindMaybe:
		return num.Between(num.Int(0), num.Int(1)).Because(v.ref.text), true
	}
	return num.Num{}, false
}

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.tag == -int64(KindBool) && v.n == 1 }

// IsFalse reports whether v fails as a condition: it is the boolean false, or a field of a run that never ends.
func (v Value) IsFalse() bool {
	return v.tag == -int64(KindBool) && v.n == 0 || v.tag == -int64(KindNever)
}

// Text returns the characters of a text, and "" for anything else.
func (v Value) Text() string {
	if v.Kind() != KindText {
		return ""
	}
	return v.ref.text
}

// Items returns a list's items or a record's fields, which must not be changed.
func (v Value) Items() []Value {
	if v.ref == nil {
		return nil
	}
	return v.ref.items
}

// Opaque returns what Wrap was given, and nil for any other value.
func (v Value) Opaque() Opaque {
	if v.Kind() != KindOpaque {
		return nil
	}
	return v.ref.extra.(Opaque)
}

// Size counts the values inside v, at any depth; a long text or number counts as several.
func (v Value) Size() int {
	if v.ref == nil {
		return 0
	}
	return v.ref.size
}

// Bytes estimates the memory that v takes, apart from the lists and records inside it, which are often shared.
func (v Value) Bytes() int {
	const object, item = 112, 24
	if v.ref == nil {
		return 0
	}
	return object + item*len(v.ref.items) + len(v.ref.text) + v.ref.number.Bits()/8
}

// Depth counts the lists and records that lie inside one another in v.
func (v Value) Depth() int {
	if v.ref == nil {
		return 0
	}
	return int(v.ref.depth)
}

// IsExact reports whether v is free of intervals and undecided parts.
func (v Value) IsExact() bool { return v.ref == nil || !v.ref.inexact }

// HoldsTail reports whether v, or a value inside it, stands for many outcomes of an endless roll.
func (v Value) HoldsTail() bool {
	return !v.IsExact() && (v.ref.number.IsTail() || slices.ContainsFunc(v.ref.items, Value.HoldsTail))
}

// Absorbs reports whether v is Unknown or Never, and so takes over most of what is computed from it.
func (v Value) Absorbs() bool { return v.tag <= -int64(KindUnknown) }

// Reason says what could not be decided on the way to v, or is "".
func (v Value) Reason() string {
	switch {
	case v.IsExact():
		return ""
	case v.Kind() == KindNumber:
		return v.ref.number.Reason()
	}
	for _, item := range v.ref.items {
		if reason := item.Reason(); reason != "" {
			return reason
		}
	}
	return v.ref.text
}
