package write

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// writeJSON writes {"rows":[…]}, with one flat object for each combination of
// the axes, wherever the layout puts them.
func writeJSON(w io.Writer, t *Table, _ Options) error {
	fields := fieldNames(append(t.axisNames(), t.Results...))

	out := buffer{w: w}
	out.add("{")
	if t.Caption != "" {
		out.add(`"caption":` + quote(t.Caption) + ",")
	}
	out.add(`"rows":[`)
	separator := "\n"
	var row []Cell
	for line, err := range t.Lines {
		if err != nil {
			return err
		}
		for column := 0; column < len(line.Cells); column += len(t.Results) {
			row = append(append(row[:0], line.Page...), line.Keys...)
			for level := range t.Columns {
				row = append(row, t.ColumnKey(level, column))
			}
			row = append(row, line.Cells[column:column+len(t.Results)]...)
			out.add(separator)
			addObject(&out, fields, row)
			separator = ",\n"
			if err := out.spill(); err != nil {
				return err
			}
		}
	}
	out.add("\n]}\n")
	return out.flush()
}

func addObject(out *buffer, fields []string, cells []Cell) {
	out.addByte('{')
	for i, cell := range cells {
		if i > 0 {
			out.addByte(',')
		}
		out.add(fields[i])
		switch {
		case cell.JSON != "":
			out.add(cell.JSON)
		case cell.Kind != Text && json.Valid([]byte(cell.Text)):
			out.add(cell.Text)
		default:
			out.add(quote(cell.Text))
		}
	}
	out.addByte('}')
}

// fieldNames returns each name as `"name":`. Where names repeat, the last keeps
// the name and the others get a number, so that a result is found as it was asked for.
func fieldNames(names []string) []string {
	fields := make([]string, len(names))
	taken := map[string]bool{}
	for i, name := range slices.Backward(names) {
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[unique] = true
		fields[i] = quote(unique) + ":"
	}
	return fields
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
