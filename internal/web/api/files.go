package api

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/charset"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
	"github.com/savant/savant/internal/table/xlsx"
)

// pastedName stands for a pasted table in messages.
const pastedName = "your text"

// ReadOptions settle what a table's file leaves open, as the flags of the same names do.
type ReadOptions struct {
	Table     int    `json:"table,omitempty"`
	Delimiter string `json:"delimiter,omitempty"`
	Decimal   string `json:"decimal,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Headers   string `json:"headers,omitempty"`
}

// Options returns the same for the table reader.
func (r ReadOptions) Options(limits budget.FileLimits) read.Options {
	return read.Options{Table: r.Table, Delimiter: r.Delimiter, Decimal: r.Decimal, Encoding: r.Encoding, Headers: r.Headers, Limits: limits}
}

// decode gives the text of a file that the reader has picked or dropped.
func (a *asker) decode(args struct {
	Name     string
	Bytes    []byte
	Encoding string
}) (out decodeReply, err error) {
	out.Text, err = asText(cmp.Or(args.Name, "the file"), args.Bytes, read.Options{Encoding: args.Encoding, Limits: a.limits.Reading})
	if err == nil && xlsx.IsWorkbook(args.Bytes) {
		out.Sheets, err = xlsx.Unpack(args.Bytes, a.limits.Reading.OrDefault().Unpacked)
	}
	return out, err
}

type decodeReply struct {
	Text string `json:"text"`
	// Sheets is a workbook with its titles, merged cells and formats, which its text has lost.
	Sheets []byte `json:"sheets,omitempty"`
}

// asText returns a file as clean text. The tables of a workbook become CSV, with a blank line between them.
func asText(name string, data []byte, options read.Options) (string, error) {
	if !xlsx.IsWorkbook(data) {
		return charset.Decode(name, data, options.Encoding)
	}
	page, err := read.Read(name, data, read.Options{Limits: options.Limits})
	if err != nil {
		return "", err
	}
	var rows [][]string
	for i, table := range page.Tables {
		if i > 0 {
			rows = append(rows, nil)
		}
		for _, cells := range table.Rows {
			row := make([]string, len(cells))
			for i, cell := range cells {
				row[i] = cell.Text
			}
			rows = append(rows, row)
		}
	}
	var b bytes.Buffer
	err = csv.NewWriter(&b).WriteAll(rows)
	return b.String(), err
}

type dataArgs struct {
	Table string
	Show  bool   // it is for the page itself, and not a file
	Find  string // words that a row must hold
}

// data gives one of the model's data tables, to look through or to start one's own from.
func (a *asker) data(args dataArgs) (*tableReply, error) {
	answers, err := a.For(args.Table).Eval(a.ctx)
	if err != nil {
		return nil, err
	}
	rows := answers[0].Value.Items()
	if len(rows) == 0 || rows[0].Shape() == nil {
		return nil, mistake("`%s` has no rows", args.Table)
	}
	rows = withoutLabels(rows)
	if !args.Show && slices.ContainsFunc(rows, isNested) {
		return jsonFile(rows), nil
	}
	var names []string
	lines := make([][]write.Cell, len(rows))
	addColumns("", rows, &names, lines)
	lines = slices.DeleteFunc(lines, func(line []write.Cell) bool { return !holdsWords(line, args.Find) })
	look := presentation{Format: "csv"}
	if args.Show {
		look.Format = ""
	}
	return look.present(func(write.Audience) (*write.Table, error) {
		return write.Plain(names, slices.Values(lines)), nil
	})
}

// withoutLabels leaves out the field that a `label` adds to each row.
func withoutLabels(rows []value.Value) []value.Value {
	label := rows[0].Shape().Label
	if label == 0 {
		return rows
	}
	shape, plain := value.NewShape(rows[0].Shape().Names[:label]...), make([]value.Value, len(rows))
	for i, row := range rows {
		plain[i] = value.Record(shape, row.Items()[:label])
	}
	return plain
}

func isNested(row value.Value) bool {
	return slices.ContainsFunc(row.Items(), func(field value.Value) bool {
		return field.Kind() == value.KindList || field.Kind() == value.KindRecord
	})
}

// jsonFile is for rows that CSV cannot hold. It has a line for each.
func jsonFile(rows []value.Value) *tableReply {
	var file []byte
	separator := "[\n"
	for _, row := range rows {
		file = report.AppendData(append(file, separator...), row)
		separator = ",\n"
	}
	return &tableReply{File: append(file, "\n]\n"...), Extension: ".json", Notes: []string{}}
}

// addColumns adds a cell to each line for its value or, if all those that are not blank are records of one shape, for each of their fields.
func addColumns(name string, values []value.Value, names *[]string, lines [][]write.Cell) {
	first := slices.IndexFunc(values, func(v value.Value) bool { return v.Shape() != nil })
	isOther := func(v value.Value) bool { return v.Shape() != values[first].Shape() && !value.Same(v, value.Text("")) }
	if first < 0 || name != "" && slices.ContainsFunc(values, isOther) {
		*names = append(*names, name)
		for i, v := range values {
			lines[i] = append(lines[i], report.Key(v))
		}
		return
	}
	for _, field := range values[first].Shape().Names {
		column := make([]value.Value, len(values))
		for i, v := range values {
			column[i] = value.Text("")
			if found, ok := v.Field(field); ok {
				column[i] = found
			}
		}
		addColumns(strings.TrimPrefix(name+"."+field, "."), column, names, lines)
	}
}

// holdsWords ignores case, spaces and punctuation, so that "firestorm" finds "Fire Storm".
func holdsWords(line []write.Cell, words string) bool {
	for word := range strings.FieldsSeq(words) {
		key := read.Key(word)
		if !slices.ContainsFunc(line, func(cell write.Cell) bool { return strings.Contains(read.Key(cell.Text), key) }) {
			return false
		}
	}
	return true
}
