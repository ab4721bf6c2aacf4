//go:build wasm && !full

package write

import (
	"errors"
	"io"
)

func writeWorkbook(io.Writer, *Table, Options) error {
	return errors.New("this part of the engine cannot write a workbook")
}
