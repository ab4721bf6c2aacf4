package write

import (
	"io"
)

// markup is a format that writes each page as a table between an opening and a closing.
type markup struct {
	open   func(out *buffer, first piece)
	row    func(out *buffer, rows matrix, i int)
	close  string
	isFlat bool // it has no spans, so each column has one header
}

func (m markup) write(w io.Writer, t *Table, o Options) error {
	out := &buffer{w: w}
	isOpen := false
	var heading func(column int) string
	if m.isFlat {
		heading = func(column int) string { return t.flatHeading(column, t.HeadsResults()) }
	}
	for p, err := range arrange(t, o.Look, heading) {
		if err != nil {
			return err
		}
		if p.startsPage && isOpen {
			out.add(m.close + "\n")
		}
		isOpen = true
		if p.startsPage {
			m.open(out, p)
		}
		for i := range p.rows {
			m.row(out, p.rows, i)
			if err := out.spill(); err != nil {
				return err
			}
		}
	}
	if isOpen {
		out.add(m.close)
	}
	return out.flush()
}
