package resolve

// A data file's cells become values a column at a time, so that a column's type
// is worked out once. The fields of the objects in a column are columns again,
// and so are the items of its arrays, taken together.

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/table/read"
)

// slot is a cell, and where its value goes.
type slot struct {
	cell *read.Cell
	row  string // the text of its row's key
	into *value.Value
}

// The objects of one column get all of each other's fields, blank where they had none.
// With more fields than this between them, they are maps rather than records, and each keeps its own.
const mostSharedFields = 256

// fillColumn gives each slot its value, and returns the type that they all have.
func (t tableMaker) fillColumn(name string, slots []slot) *ir.Type {
	var records, lists []slot
	var types []*ir.Type
	for i, s := range slots {
		var typ *ir.Type
		switch datum := s.cell.Datum(); datum.Kind {
		case read.Record:
			records = append(slices.Grow(records, len(slots)-i), s)
		case read.List:
			lists = append(slices.Grow(lists, len(slots)-i), s)
		case read.Number:
			*s.into, typ = value.Number(datum.Number), ir.Number
		case read.Bool:
			*s.into, typ = value.Bool(datum.Bool), ir.Bool
		case read.Faulty:
			*s.into = value.CellText(s.cell.Text, &value.Cell{Span: s.cell.Span, Row: s.row, Column: name, Fault: s.cell.Fault()})
		default:
			*s.into, typ = value.CellText(s.cell.Text, &value.Cell{Span: s.cell.Span, Row: s.row, Column: name}), ir.Text
		}
		if typ != nil && (types == nil || len(types) == 1 && types[0] != typ) {
			types = append(types, typ)
		}
	}
	if records != nil {
		types = append(types, t.fillRecords(name, records))
	}
	if lists != nil {
		types = append(types, t.fillLists(name, lists))
	}
	if len(types) != 1 {
		return nil
	}
	return types[0]
}

func (t tableMaker) fillLists(name string, lists []slot) *ir.Type {
	var inner []slot
	items := make([][]value.Value, len(lists))
	for i, s := range lists {
		cells := s.cell.Datum().Items
		items[i] = make([]value.Value, len(cells))
		for j := range cells {
			inner = append(inner, slot{&cells[j], s.row, &items[i][j]})
		}
	}
	item := t.fillColumn(name, inner)
	for i, s := range lists {
		*s.into = value.List(items[i])
	}
	return ir.ListOf(item)
}

func (t tableMaker) fillRecords(name string, records []slot) *ir.Type {
	names, places := fieldsOf(records)
	if len(names) > mostSharedFields && len(records) > 1 {
		for i := range records {
			t.fillRecords(name, records[i:i+1])
		}
		return &ir.Type{Kind: value.KindRecord}
	}
	shape := value.NewShape(names...)
	shape.AnyCase = true
	typ, fields := t.fillFields(shape, name+".", len(records), func(i int, cells []*read.Cell) (string, diag.Span) {
		items := records[i].cell.Datum().Items
		for j, place := range places[i] {
			cells[place] = &items[j]
		}
		return records[i].row, records[i].cell.Span
	})
	for i, s := range records {
		*s.into = value.Record(shape, fields[i])
	}
	return typ
}

// fillFields makes the fields of some records of one shape. For each, find puts
// the cells that it has in their places, and returns its row's key and its own place.
func (t tableMaker) fillFields(shape *value.Shape, prefix string, count int, find func(i int, cells []*read.Cell) (string, diag.Span)) (*ir.Type, [][]value.Value) {
	width := len(shape.Names)
	values := make([]value.Value, count*width)
	cells := make([]*read.Cell, count*width)
	fields := make([][]value.Value, count)
	column := make([]slot, count)
	for i := range count {
		fields[i] = values[i*width : (i+1)*width : (i+1)*width]
		own := cells[i*width : (i+1)*width]
		row, at := find(i, own)
		column[i].row = row
		for j := range own {
			if own[j] == nil {
				own[j] = &read.Cell{Span: at}
			}
		}
	}
	typ := &ir.Type{Kind: value.KindRecord, Shape: shape}
	for j, name := range shape.Names {
		for i := range column {
			column[i].cell = cells[i*width+j]
			column[i].into = &fields[i][j]
		}
		field := t.fillColumn(prefix+name, column)
		if t.upgrade.noteColumn(shape, name, column) {
			field = nil
		}
		typ.Fields = append(typ.Fields, field)
	}
	return typ, fields
}

// fieldsOf returns the names of all the records' fields, and for each record the places of its own among them.
func fieldsOf(records []slot) (names []string, places [][]int) {
	byName, byKeys := map[string]int{}, map[*read.Cell][]int{}
	places = make([][]int, len(records))
	for i, s := range records {
		keys := s.cell.Datum().Keys
		if len(keys) == 0 {
			continue
		}
		places[i] = byKeys[&keys[0]]
		if places[i] != nil {
			continue
		}
		for _, name := range fieldNames(keys) {
			if _, seen := byName[name]; !seen {
				byName[name] = len(names)
				names = append(names, name)
			}
			places[i] = append(places[i], byName[name])
		}
		byKeys[&keys[0]] = places[i]
	}
	return names, places
}

// fieldNames turns headers such as "Max HP" into names such as max_hp.
func fieldNames(header []read.Cell) []string {
	var names []string
	seen := map[string]bool{}
	for i, cell := range header {
		words := strings.FieldsFunc(strings.ToLower(cell.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		name := strings.Join(words, "_")
		switch {
		case name == "":
			name = fmt.Sprintf("column_%d", i+1)
		case unicode.IsDigit([]rune(name)[0]):
			name = "column_" + name
		}
		if seen[name] {
			fail(diag.Errorf(cell.Span, "two columns are both named `%s`", name).WithHint("give each column its own header"))
		}
		seen[name] = true
		names = append(names, name)
	}
	return names
}
