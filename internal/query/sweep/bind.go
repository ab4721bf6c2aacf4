package sweep

import (
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/table/read"
)

// Rows is a file's rows as settings of a model's inputs, for a caller that runs its own Machine.
type Rows struct{ level *recordLevel }

// BindRows matches columns to inputs as a table from a file does.
func BindRows(model *resolve.Model, records *read.Records) (Rows, error) {
	level, err := bindRecords(model, records, false)
	return Rows{level}, err
}

// Inputs names the inputs that the columns set. They must come first among the names that the Machine varies.
func (r Rows) Inputs() []string {
	names := make([]string, len(r.level.bound))
	for i, b := range r.level.bound {
		names[i] = b.input.Name
	}
	return names
}

// Apply sets the inputs to a row's values.
func (r Rows) Apply(machine *eval.Machine, row int) { r.level.apply(machine, row, -1) }

// Settings returns a row's values, leaving out blank cells.
func (r Rows) Settings(row int) []resolve.Setting {
	var settings []resolve.Setting
	for _, b := range r.level.bound {
		if text := r.level.cell(row, b.column).Text; text != "" {
			settings = append(settings, resolve.Setting{Name: b.input.Name, Value: text})
		}
	}
	return settings
}
