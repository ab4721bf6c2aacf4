package query

import (
	"strings"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// DataTable describes a data table. Its first field is the key.
type DataTable struct {
	Name   string  `json:"name"`
	Label  string  `json:"label,omitempty"`
	Rows   int     `json:"rows"`
	Fields []Field `json:"fields"`
}

// Field describes a column. That of a record inside the rows has a name such as `bonuses.str`, or `drops[].rate` inside a list.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"` // each kind of value that it holds, as in "number or blank"
}

func describeData(m *resolve.Model) (tables []DataTable) {
	for _, name := range m.Names() {
		if d := m.Definition(name); d != nil && d.Kind == ir.DefData {
			rows := d.Def.Body.Value.Items()
			tables = append(tables, DataTable{name, d.Label, len(rows), fieldsOf("", rows)})
		}
	}
	return tables
}

// fieldsOf describes the fields of those values that are records like the first, and of the records in those that are lists.
func fieldsOf(prefix string, values []value.Value) []Field {
	var records, items []value.Value
	for _, v := range values {
		switch {
		case v.Kind() == value.KindList:
			items = append(items, v.Items()...)
		case v.Kind() == value.KindRecord && (records == nil || v.Shape() == records[0].Shape()):
			records = append(records, v)
		}
	}
	fields := []Field{}
	if items != nil {
		fields = fieldsOf(strings.TrimSuffix(prefix, ".")+"[].", items)
	}
	if records == nil {
		return fields
	}
	for j, name := range records[0].Shape().Names {
		column := make([]value.Value, len(records))
		for i, record := range records {
			column[i] = record.Items()[j]
		}
		if kinds := kindsIn(column); kinds != "record" {
			fields = append(fields, Field{prefix + name, kinds})
		}
		fields = append(fields, fieldsOf(prefix+name+".", column)...)
	}
	return fields
}

var kindNames = map[value.Kind]string{
	value.KindNumber: "number", value.KindBool: "bool", value.KindText: "text", value.KindList: "list", value.KindRecord: "record",
}

func kindsIn(column []value.Value) string {
	var kinds []string
	for _, v := range column {
		kind := kindNames[v.Kind()]
		if v.IsErrorCell() {
			kind = "error"
		} else if v.Kind() == value.KindText && v.Text() == "" {
			kind = "blank"
		}
		seqs.AddNew(&kinds, kind)
	}
	return strings.Join(kinds, " or ")
}
