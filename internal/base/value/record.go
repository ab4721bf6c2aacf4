package value

import (
	"fmt"
	"slices"
	"strings"
)

// Shape names the fields of records.
type Shape struct {
	Names []string
	// IsRow marks the rows of a data table, which stand for their first field, the key.
	IsRow bool
	// Label is the position of the field that a row prints as, which is 0 if that is its key.
	Label int
	// AnyCase marks records that were read from a file. Like the headers that they come from, their fields may be spelled in any case.
	AnyCase bool
	sorted  []int // positions in the order of their names, as the written order does not count for equality
	hashes  []uint64
}

// NewShape returns the shape with these fields, which must differ.
func NewShape(names ...string) *Shape {
	s := &Shape{Names: names}
	for i, name := range names {
		s.sorted = append(s.sorted, i)
		s.hashes = append(s.hashes, hashText(name))
	}
	slices.SortFunc(s.sorted, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return s
}

// Position returns where the named field stands, or -1.
func (s *Shape) Position(name string) int {
	i := slices.Index(s.Names, name)
	if i < 0 && s.AnyCase {
		return slices.Index(s.Names, strings.ToLower(name))
	}
	return i
}

// HasColumnsOf reports whether s, which may be nil, is of rows that have all the fields of other.
func (s *Shape) HasColumnsOf(other *Shape) bool {
	return s == other || s != nil && s.IsRow && !slices.ContainsFunc(other.Names, func(name string) bool { return s.Position(name) < 0 })
}

// Record returns a record, which takes over fields.
func Record(shape *Shape, fields []Value) Value {
	o := container(fields)
	o.shape, o.hasForm = shape, true
	for i, field := range fields {
		o.hash += mix(shape.hashes[i], field.Hash())
	}
	return boxed(KindRecord, o)
}

// Shape returns a record's shape, and nil for anything else.
func (v Value) Shape() *Shape {
	if v.ref == nil {
		return nil
	}
	return v.ref.shape
}

// Field returns the named field of a record.
func (v Value) Field(name string) (Value, bool) {
	if shape := v.Shape(); shape != nil {
		if i := shape.Position(name); i >= 0 {
			return v.ref.items[i], true
		}
	}
	return Value{}, false
}

// Key returns the key of a data table's row, and any other value unchanged.
func (v Value) Key() Value {
	if shape := v.Shape(); shape != nil && shape.IsRow {
		return v.ref.items[0]
	}
	return v
}

// Label returns what a data table's row prints as, and any other value unchanged.
func (v Value) Label() Value {
	if shape := v.Shape(); shape != nil && shape.IsRow {
		return v.ref.items[shape.Label]
	}
	return v
}

// NameOf returns the key or the label that some fields make together.
func NameOf(fields []Value) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.Format(Readable)
	}
	return JoinName(texts)
}

// JoinName writes the first text, and then in brackets the others that are not blank, as in "Dragon dagger (Poison)".
func JoinName(texts []string) string {
	rest := strings.Join(slices.DeleteFunc(slices.Clone(texts[1:]), func(text string) bool { return text == "" }), ", ")
	switch {
	case rest == "":
		return texts[0]
	case rest[0] == '(' && rest[len(rest)-1] == ')':
		return texts[0] + " " + rest
	}
	return texts[0] + " (" + rest + ")"
}

// keys finds the rows of a data table. It is read-only, as tables are shared between goroutines.
type keys struct {
	rows    map[string][]int
	numeric bool
}

// RowShape returns the shape of a data table's rows.
func RowShape(names ...string) *Shape {
	shape := NewShape(names...)
	shape.IsRow, shape.AnyCase = true, true
	return shape
}

// Rows returns a data table: a list of records that Lookup finds by their first field.
func Rows(shape *Shape, rows [][]Value) Value {
	items := make([]Value, len(rows))
	for i, row := range rows {
		items[i] = Record(shape, row)
	}
	return table(items)
}

func table(rows []Value) Value {
	index := &keys{rows: make(map[string][]int, len(rows))}
	for i, row := range rows {
		key := row.Key().String()
		index.rows[key] = append(index.rows[key], i)
		index.numeric = index.numeric || row.Key().Kind() == KindNumber
	}
	for i, row := range rows {
		if label := row.Label().Text(); row.Shape().Label > 0 && index.rows[label] == nil {
			index.rows[label] = []int{i}
		}
	}
	list := List(rows)
	list.ref.extra = index
	return list
}

func (v Value) isTable() bool {
	_, is := v.ref.extra.(*keys)
	return is
}

// WithItem returns a copy of a list with another i-th item. A data table stays one while its items are rows.
func (v Value) WithItem(i int, item Value) Value {
	items := slices.Clone(v.Items())
	items[i] = item
	if v.isTable() && item.isRow() {
		return table(items)
	}
	return List(items)
}

// HasNumberKeys reports whether v is a data table with a key that is a number,
// in which a number is a key and not a position.
func (v Value) HasNumberKeys() bool {
	if v.Kind() != KindList {
		return false
	}
	index, _ := v.ref.extra.(*keys)
	return index != nil && index.numeric
}

// Lookup returns the position of the one record in a list whose first field or label is key, or -1.
func (v Value) Lookup(key Value) (int, error) {
	var found []int
	if index, ok := v.ref.extra.(*keys); ok {
		found = index.rows[key.String()]
	} else {
		for i, item := range v.Items() {
			if item.Kind() == KindRecord && (Alike(item.Items()[0], key) || Alike(item.Label(), key)) {
				found = append(found, i)
			}
		}
	}
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return -1, fmt.Errorf("%d rows have the key %s", len(found), key.Literal())
}
