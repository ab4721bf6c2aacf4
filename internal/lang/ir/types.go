package ir

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// Type is what is known of a value before the model runs. The nil *Type allows
// anything, as a function's parameter does; those are checked as they run.
type Type struct {
	Kind value.Kind
	// Choices lists every text, or every key of a row, that the value can be. It is nil if that is not known.
	Choices []value.Value
	Item    *Type        // of a list
	Shape   *value.Shape // of a record, if it is known
	Fields  []*Type      // one for each name in Shape
}

// The types with no parts.
var (
	Number = &Type{Kind: value.KindNumber}
	Bool   = &Type{Kind: value.KindBool}
	Text   = &Type{Kind: value.KindText}
)

// ListOf returns the type of a list.
func ListOf(item *Type) *Type { return &Type{Kind: value.KindList, Item: item} }

// TypeOf returns the type of a constant.
func TypeOf(v value.Value) *Type {
	switch v.Kind() {
	case value.KindNumber:
		return Number
	case value.KindBool:
		return Bool
	case value.KindText:
		return Text
	case value.KindList:
		return ListOf(OneOf(v.Items()))
	case value.KindRecord:
		t := &Type{Kind: value.KindRecord, Shape: v.Shape()}
		for _, field := range v.Items() {
			t.Fields = append(t.Fields, TypeOf(field))
		}
		return t
	}
	return nil
}

// OneOf returns the type of a value that is one of the given constants.
func OneOf(values []value.Value) *Type {
	if len(values) == 0 {
		return nil
	}
	t := TypeOf(values[0])
	for _, v := range values[1:] {
		if t != nil && (v.Kind() != t.Kind || t.Shape != nil || t.Item != nil) {
			t = Either(t, TypeOf(v))
		}
	}
	if !t.Is(value.KindText) && !t.IsRow() {
		return t
	}
	limited := *t
	for _, v := range values {
		limited.Choices = append(limited.Choices, v.Key())
	}
	return &limited
}

// Is reports whether the type is known to be of that kind.
func (t *Type) Is(kind value.Kind) bool { return t != nil && t.Kind == kind }

// IsNumeric reports whether the type is known to be a number or a boolean.
func (t *Type) IsNumeric() bool { return t.Is(value.KindNumber) || t.Is(value.KindBool) }

// IsRow reports whether the type is known to be a row of a data table.
func (t *Type) IsRow() bool { return t != nil && t.Shape != nil && t.Shape.IsRow }

// Items returns the type of a list's items.
func (t *Type) Items() *Type {
	if t == nil {
		return nil
	}
	return t.Item
}

// Either returns the type of a value that is an a or a b.
func Either(a, b *Type) *Type {
	switch {
	case a == b:
		return a
	case a == nil || b == nil || a.Kind != b.Kind:
		return nil
	}
	t := &Type{Kind: a.Kind, Item: Either(a.Item, b.Item)}
	if a.Choices != nil && b.Choices != nil {
		t.Choices = slices.Concat(a.Choices, b.Choices)
	}
	if a.Shape != nil && b.Shape != nil && a.IsRow() == b.IsRow() && slices.Equal(a.Shape.Names, b.Shape.Names) {
		t.Shape = a.Shape
		for i := range a.Fields {
			t.Fields = append(t.Fields, Either(a.Fields[i], b.Fields[i]))
		}
	}
	return t
}

// Loose returns t without its choices, for a variable that may later hold other texts.
func (t *Type) Loose() *Type {
	if t == nil {
		return nil
	}
	loose := &Type{Kind: t.Kind, Item: t.Item.Loose(), Shape: t.Shape}
	for _, field := range t.Fields {
		loose.Fields = append(loose.Fields, field.Loose())
	}
	return loose
}
