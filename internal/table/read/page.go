package read

import (
	"errors"
	"fmt"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/charset"
	"github.com/savant/savant/internal/table/xlsx"
)

// Page is a file and the tables in it.
type Page struct {
	File   *diag.File
	Tables []*Table // at least one
	Prose  []Cell   // the first lines outside the tables

	saved     charset.Saved
	delimiter string // of a delimited file
}

// ErrNoTable is behind the error for a file that can be read, but holds no table.
var ErrNoTable = errors.New("no table")

// Read finds every table in a file. The name is for messages, and its extension tells the format.
func Read(name string, data []byte, opts Options) (*Page, error) {
	opts, err := opts.Validated()
	if err != nil {
		return nil, err
	}
	page := &Page{File: &diag.File{Name: name}}
	if xlsx.IsWorkbook(data) {
		page.Tables, err = readWorkbook(name, data, opts.Limits.OrDefault().Unpacked)
	} else {
		err = page.readText(data, opts)
	}
	switch {
	case err != nil:
		return nil, err
	case len(page.Tables) == 0:
		return nil, &diag.Error{Message: name + " holds no table", Cause: ErrNoTable}
	case opts.Table > len(page.Tables):
		return nil, fmt.Errorf("there is no table %d: %s holds %s", opts.Table, name, diag.Count(len(page.Tables), "table"))
	}
	if !page.Tables[max(opts.Table, 1)-1].isList {
		settleNotation(page.Tables, opts, page.delimiter)
	}
	return page, nil
}

func (p *Page) readText(data []byte, opts Options) (err error) {
	p.saved, err = charset.Read(p.File.Name, data, opts.Encoding)
	if err != nil {
		return err
	}
	p.File.Text = p.saved.Plain()
	if err := refuseCrowded(p.File, opts.Limits); err != nil {
		return err
	}
	room := roomFor(p.File, opts.Limits)
	switch formatOf(p.File, opts) {
	case "json":
		p.Tables, err = readJSON(p.File, &room, opts)
	case "page":
		r := readMarkup(p.File, opts.Known, &room)
		p.Tables, p.Prose, err = r.tables, r.prose, r.err
	default:
		err = p.readCSV(opts, &room)
	}
	return err
}

func (p *Page) readCSV(opts Options, room *cellRoom) error {
	if err := refuseMisnamed(p.File, opts); err != nil {
		return err
	}
	p.delimiter = opts.Delimiter
	if p.delimiter == "" {
		p.delimiter, _ = findDelimiter(p.File)
	}
	table, err := readDelimited(p.File, p.delimiter)
	if err != nil {
		return err
	}
	if err := table.square(room); err != nil {
		return err
	}
	p.Tables = table.split()
	return nil
}
