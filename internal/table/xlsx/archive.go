//go:build !wasm || full

package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

var errTooLarge = diag.Unplaced("the workbook unpacks to more than the limit").
	WithHint("save the table alone as CSV").WithRemedy(diag.Raise(budget.Unpacked))

// workbook is a file that is being read.
type workbook struct {
	*excelize.File
	from1904  bool                 // its dates count from that year
	formats   map[int]numberFormat // by style
	bytesLeft int64                // a shared text counts each time that it is used
	cellsLeft int
}

func readArchive(data []byte, mostBytes int64) ([]Sheet, error) {
	sheets, err := readSheets(data, mostBytes)
	if _, isWorded := errors.AsType[*diag.Error](err); err != nil && !isWorded {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	return sheets, err
}

func readSheets(data []byte, mostBytes int64) (sheets []Sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some of a file's indexes
			err = fmt.Errorf("%v", cause)
		}
	}()
	if err := refuseLarge(data, mostBytes); err != nil {
		return nil, err
	}
	// With the two limits alike, excelize makes no temporary file.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: mostBytes, UnzipXMLSizeLimit: mostBytes})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if len(file.GetSheetList()) == 0 {
		return nil, diag.Unplaced("this archive is not an xlsx workbook").WithHint("save the table as xlsx or CSV")
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	book := workbook{File: file, formats: map[int]numberFormat{}, bytesLeft: mostBytes, cellsLeft: MostCells(mostBytes)}
	book.from1904 = properties.Date1904 != nil && *properties.Date1904
	for _, name := range file.GetSheetList() {
		if isVisible, _ := file.GetSheetVisible(name); !isVisible {
			continue
		}
		sheet, err := book.sheet(name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

// refuseLarge goes by the sizes that an archive claims, as the zip reader fails on a part that is longer.
func refuseLarge(data []byte, mostBytes int64) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	left := uint64(mostBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return errTooLarge
		}
		left -= part.UncompressedSize64
	}
	return nil
}

func (b *workbook) sheet(name string) (Sheet, error) {
	sheet := Sheet{Name: name}
	stored, err := b.storedCells(name)
	if err != nil || len(stored) == 0 { // a chart's sheet has none, and nothing else can be asked of it
		return sheet, err
	}
	panes, err := b.GetPanes(name)
	if err != nil {
		return sheet, err
	}
	if panes.Freeze {
		sheet.Frozen, sheet.FrozenColumns = panes.YSplit, panes.XSplit
	}
	merged, err := b.GetMergeCells(name, true)
	if err != nil {
		return sheet, err
	}
	for _, area := range merged {
		left, top, noStart := excelize.CellNameToCoordinates(area.GetStartAxis())
		right, bottom, noEnd := excelize.CellNameToCoordinates(area.GetEndAxis())
		if noStart == nil && noEnd == nil {
			sheet.Merged = append(sheet.Merged, Area{top - 1, left - 1, bottom - 1, right - 1})
		}
	}
	// excelize would search the merged areas for each cell that it is asked about.
	if err := b.UnmergeCell(name, "A1", "XFD1048576"); err != nil {
		return sheet, err
	}
	for _, cell := range stored {
		if err := b.interpret(name, &cell); err != nil {
			return sheet, err
		}
		if cell.Text != "" {
			sheet.Cells = append(sheet.Cells, cell)
		}
	}
	return sheet, nil
}

// storedCells streams a sheet's raw values, so that a vast one is refused before excelize holds it whole.
func (b *workbook) storedCells(name string) (cells []Cell, err error) {
	rows, err := b.Rows(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for i := 0; rows.Next(); i++ {
		values, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		b.cellsLeft -= len(values)
		// The stream gives a damaged cell as empty, and leaves it out at the end of a row.
		if len(values) > 0 && len(values) < excelize.MaxColumns {
			values = append(values, "")
		}
		for j, value := range values {
			b.bytesLeft -= int64(len(value))
			cells = append(cells, Cell{Row: i, Column: j, Text: value})
		}
		if b.cellsLeft < 0 || b.bytesLeft < 0 {
			return nil, errTooLarge
		}
	}
	return cells, rows.Error()
}

// interpret turns a raw value into what its type and its number format make of it.
func (b *workbook) interpret(sheet string, cell *Cell) error {
	at, err := excelize.CoordinatesToCellName(cell.Column+1, cell.Row+1)
	if err != nil {
		return err
	}
	kind, err := b.GetCellType(sheet, at)
	switch {
	case err != nil:
	case cell.Text == "" && kind == excelize.CellTypeSharedString:
		_, err = b.GetCellValue(sheet, at)
	case cell.Text == "" && kind != excelize.CellTypeFormula: // which is a formula that gave an empty text
		var formula string
		formula, err = b.GetCellFormula(sheet, at)
		if formula != "" {
			cell.Text, cell.IsFaulty = "="+formula, true
		}
	case kind == excelize.CellTypeError:
		cell.IsFaulty = true
	case kind == excelize.CellTypeBool:
		cell.Text = strconv.FormatBool(cell.Text != "0" && cell.Text != "FALSE")
	case kind == excelize.CellTypeNumber, kind == excelize.CellTypeUnset:
		err = b.interpretNumber(sheet, at, cell)
	}
	return err
}

func (b *workbook) interpretNumber(sheet, at string, cell *Cell) error {
	// Where only some cells state their place, the stream and the sheet can differ on it.
	if value, _ := b.GetCellValue(sheet, at); value != cell.Text {
		return fmt.Errorf("it is not clear what cell %s holds", at)
	}
	style, err := b.GetCellStyle(sheet, at)
	cell.Text, cell.IsNumber = b.format(style).show(cell.Text, b.from1904)
	return err
}

func (b *workbook) format(index int) numberFormat {
	format, known := b.formats[index]
	if known {
		return format
	}
	if style, err := b.GetStyle(index); err == nil { // a style that is missing is the plain one
		format = parseFormat(*cmp.Or(style.CustomNumFmt, new(builtInFormat(style.NumFmt))))
	}
	b.formats[index] = format
	return format
}
