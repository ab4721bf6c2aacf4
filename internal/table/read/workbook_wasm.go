package read

import "fmt"

// The reader of workbooks would make the browser's download much larger.
func readWorkbook(name string, _ []byte, _ int64) ([]*Table, error) {
	return nil, fmt.Errorf("only the savant command reads a workbook such as %s; copy its cells and paste them here", name)
}
