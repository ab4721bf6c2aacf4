package write

import (
	"io"
	"slices"
)

// Estimated follows a figure that comes from a sample, or the heading over it, wherever no note can.
const Estimated = " (estimated)"

// MarkingEstimates returns the format with a writer that says, in a result's heading, if any of its figures is an estimate.
// That writer holds the whole table. Only formats for pages and workbooks change, as programs find a column by its heading.
func (f Format) MarkingEstimates() Format {
	if f.OwnLines == "" && !f.IsBinary {
		return f
	}
	write := f.Write
	f.Write = func(w io.Writer, t *Table, o Options) error {
		marked := *t
		marked.Results = slices.Clone(t.Results)
		err := marked.Hold(func(line *Line) error {
			for column, cell := range line.Cells {
				result := column % len(t.Results)
				if cell.IsEstimate {
					marked.Results[result] = t.Results[result] + Estimated
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		return write(w, &marked, o)
	}
	return f
}
