// Package xlsx reads the values in a workbook. It streams the XML itself, so
// that it can bound what a small file unpacks to, and adds nothing to the
// program's start-up.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// MostCells returns how many cells a workbook may have, if it may unpack to that many bytes.
func MostCells(mostBytes int64) int {
	const bytesPerCell = 50
	return int(min(mostBytes/bytesPerCell, math.MaxInt32))
}

// Sheet is one sheet's cells that are not empty.
type Sheet struct {
	Name          string
	Cells         []Cell
	Merged        []Area
	Frozen        int // how many rows stay in sight at the top
	FrozenColumns int
}

// Cell is a value. A number is written out in full, as a percentage if it is shown as one.
type Cell struct {
	Row, Column int // from 0
	Text        string
	IsNumber    bool
}

// Area is a rectangle of cells, with its edges included.
type Area struct{ Top, Left, Bottom, Right int }

var errTooLarge = diag.Errorf(diag.Span{}, "the workbook unpacks to more than the limit").
	WithHint("save the table alone as CSV").WithRemedy(diag.Raise(budget.Unpacked))

type workbook struct {
	parts        map[string]*zip.File
	bytesLeft    int64
	elementsLeft int
	texts        []string
	formats      []numberFormat // by style
}

// Read returns the visible worksheets, in order.
func Read(data []byte, mostBytes int64) ([]Sheet, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	book := workbook{parts: map[string]*zip.File{}, bytesLeft: mostBytes, elementsLeft: MostCells(mostBytes)}
	for _, part := range archive.File {
		book.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if book.parts["xl/workbook.xml"] == nil {
		return nil, errors.New("this archive is not an xlsx workbook; save the table as xlsx or CSV")
	}
	sheets, err := book.read()
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	return sheets, err
}

func (b *workbook) read() ([]Sheet, error) {
	targets := map[string]string{}
	var sheets []Sheet
	var ids []string
	err := cmp.Or(
		b.walk("xl/_rels/workbook.xml.rels", func(e element) error {
			targets[e.attribute("Id")] = e.attribute("Target")
			return nil
		}),
		b.walk("xl/workbook.xml", func(e element) error {
			if e.Name.Local == "sheet" && !strings.HasSuffix(e.attribute("state"), "idden") {
				sheets, ids = append(sheets, Sheet{Name: e.attribute("name")}), append(ids, e.attribute("id"))
			}
			return nil
		}),
		b.walk("xl/sharedStrings.xml", func(e element) error {
			if e.Name.Local != "si" {
				return nil
			}
			text, _, err := e.content()
			b.texts = append(b.texts, text)
			return err
		}),
		b.readStyles(),
	)
	for i := 0; err == nil && i < len(sheets); i++ {
		name, absolute := strings.CutPrefix(targets[ids[i]], "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		err = b.readSheet(name, &sheets[i])
	}
	return sheets, err
}

// element is a start tag, and the decoder that stands just after it.
type element struct {
	xml.StartElement
	decoder *xml.Decoder
}

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// content reads to the element's end, and returns its value and its formula. Phonetic guides are left out.
func (e element) content() (value, formula string, err error) {
	var text strings.Builder
	within, phonetic := "", false
	const mostTokens = 100_000
	for range mostTokens {
		token, err := e.decoder.RawToken()
		switch token := token.(type) {
		case nil:
			return "", "", err
		case xml.StartElement:
			within, phonetic = token.Name.Local, phonetic || token.Name.Local == "rPh"
		case xml.EndElement:
			if token.Name.Local == e.Name.Local {
				return text.String(), formula, nil
			}
			within, phonetic = "", phonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if within == "f" {
				formula = string(token)
			} else if (within == "v" || within == "t") && !phonetic {
				text.Write(token)
			}
		}
	}
	return "", "", errors.New("a cell never ends")
}

// walk visits each start tag in a part. A part that is missing is empty.
func (b *workbook) walk(name string, visit func(element) error) error {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil
	}
	// The zip reader fails on a part that is longer than it claims.
	if part.UncompressedSize64 > uint64(b.bytesLeft) {
		return errTooLarge
	}
	b.bytesLeft -= int64(part.UncompressedSize64)
	stream, err := part.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	decoder := xml.NewDecoder(stream)
	for err == nil {
		var token xml.Token
		if token, err = decoder.RawToken(); errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok {
			if b.elementsLeft--; b.elementsLeft < 0 {
				return errTooLarge
			}
			err = visit(element{start, decoder})
		}
	}
	return err
}

func (b *workbook) readSheet(name string, sheet *Sheet) error {
	row, column := -1, -1
	return b.walk(name, func(e element) error {
		switch e.Name.Local {
		case "row":
			row, column = row+1, -1
			if r, _, ok := parseReference("A" + e.attribute("r")); ok {
				row = r
			}
		case "c":
			row, column = max(row, 0), column+1
			if r, c, ok := parseReference(e.attribute("r")); ok {
				row, column = r, c
			}
			cell, err := b.readCell(e)
			if cell.Text == "" || err != nil {
				return err
			}
			// A shared text counts each time that it is used.
			if b.bytesLeft -= int64(len(cell.Text)); b.bytesLeft < 0 {
				return errTooLarge
			}
			cell.Row, cell.Column = row, column
			sheet.Cells = append(sheet.Cells, cell)
		case "pane":
			if strings.HasPrefix(e.attribute("state"), "frozen") {
				sheet.Frozen, _ = strconv.Atoi(e.attribute("ySplit"))
				sheet.FrozenColumns, _ = strconv.Atoi(e.attribute("xSplit"))
			}
		case "mergeCell":
			from, to, _ := strings.Cut(e.attribute("ref"), ":")
			top, left, hasStart := parseReference(from)
			if bottom, right, hasEnd := parseReference(to); hasStart && hasEnd {
				sheet.Merged = append(sheet.Merged, Area{top, left, bottom, right})
			}
		}
		return nil
	})
}

func (b *workbook) readCell(e element) (Cell, error) {
	kind := e.attribute("t")
	style, _ := strconv.Atoi(e.attribute("s"))
	value, formula, err := e.content()
	switch {
	case value == "" && formula != "" && kind != "str":
		return Cell{Text: "=" + formula}, err // never calculated
	case value == "" || err != nil:
		return Cell{}, err
	case kind == "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(b.texts) {
			return Cell{}, fmt.Errorf("a cell refers to the missing text %q", value)
		}
		return Cell{Text: b.texts[index]}, nil
	case kind == "b":
		return Cell{Text: strconv.FormatBool(value != "0")}, nil
	case kind != "" && kind != "n":
		return Cell{Text: value}, nil
	case style >= 0 && style < len(b.formats):
		return b.formats[style].cell(value), nil
	}
	return numberFormat{}.cell(value), nil
}

// parseReference reads "B12".
func parseReference(reference string) (row, column int, ok bool) {
	const mostRows = 1 << 20
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := reference[:len(reference)-len(digits)]
	row, err := strconv.Atoi(digits)
	if err != nil || row < 1 || row > mostRows || letters == "" || len(letters) > 3 {
		return 0, 0, false
	}
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	return row - 1, column - 1, true
}
