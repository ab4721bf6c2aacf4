package report

import (
	"bytes"
	"encoding/json"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/table/write"
)

// AppendData writes a value as a JSON data file holds it, with a record's fields in their order.
// A number that has no short decimal becomes a string.
func AppendData(out []byte, v value.Value) []byte {
	brackets := map[value.Kind]string{value.KindList: "[]", value.KindRecord: "{}"}[v.Kind()]
	if brackets == "" {
		cell := Key(v)
		if cell.Kind != write.Text && json.Valid([]byte(cell.Text)) {
			return append(out, cell.Text...)
		}
		return append(out, bytes.TrimSpace(Encode(cell.Text))...)
	}
	out = append(out, brackets[0])
	for i, item := range v.Items() {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Shape() != nil {
			out = append(AppendData(out, value.Text(v.Shape().Names[i])), ':')
		}
		out = AppendData(out, item)
	}
	return append(out, brackets[1])
}
