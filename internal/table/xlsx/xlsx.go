// Package xlsx gives the values in a workbook, as text that says all that the sheet does.
//
// excelize reads the file. It is as large as the rest of the engine, so in WebAssembly only the part
// with the build tag "full" has it. A site's own workbooks are unpacked beforehand, which either build can read.
package xlsx

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/savant/savant/internal/base/diag"
)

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
	IsNumber    bool `json:",omitempty"`
	IsFaulty    bool `json:",omitempty"` // an error, or a formula that was never calculated
}

// Area is a rectangle of cells, with its edges included.
type Area struct{ Top, Left, Bottom, Right int }

const (
	zipMark       = "PK\x03\x04"
	containerMark = "\xd0\xcf\x11\xe0" // of the formats before 2007, and of an encrypted workbook
	unpackedMark  = "\x00sheets"
)

// IsWorkbook reports whether a file is for Read. No text starts as these do.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte(zipMark)) || bytes.HasPrefix(data, []byte(containerMark)) || bytes.HasPrefix(data, []byte(unpackedMark))
}

// MostCells returns how many cells a workbook may have, if it may unpack to that many bytes.
func MostCells(mostBytes int64) int {
	const bytesPerCell = 50
	return int(min(mostBytes/bytesPerCell, math.MaxInt32))
}

// Read returns the visible worksheets, in order.
func Read(data []byte, mostBytes int64) (sheets []Sheet, err error) {
	if bytes.HasPrefix(data, []byte(containerMark)) {
		return nil, diag.Unplaced("this is an old or password-protected workbook").WithHint("save it as a plain xlsx or as CSV")
	}
	if unpacked, ok := bytes.CutPrefix(data, []byte(unpackedMark)); ok {
		err = json.Unmarshal(unpacked, &sheets)
		return sheets, err
	}
	return readArchive(data, mostBytes)
}

// Unpack returns a workbook in a form that Read takes without excelize.
func Unpack(data []byte, mostBytes int64) ([]byte, error) {
	sheets, err := Read(data, mostBytes)
	if err != nil {
		return nil, err
	}
	unpacked, err := json.Marshal(sheets)
	return append([]byte(unpackedMark), unpacked...), err
}
