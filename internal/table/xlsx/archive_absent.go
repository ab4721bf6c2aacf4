//go:build wasm && !full

package xlsx

import "errors"

func readArchive([]byte, int64) ([]Sheet, error) {
	return nil, errors.New("this part of the engine cannot read a workbook")
}
