package budget

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"

	"github.com/savant/savant/internal/base/diag"
)

// FileLimits are the limits on what is read, before any question is asked. A zero field takes its default.
type FileLimits struct {
	Source   int64 // bytes in one model
	Nesting  int   // brackets, operators and blocks inside one another
	File     int64 // bytes in any one file
	Unpacked int64 // bytes that a workbook unpacks to
}

// DefaultFileLimits holds the limits that apply unless the user raises them.
var DefaultFileLimits = FileLimits{Source: 2 << 20, Nesting: 1000, File: 64 << 20, Unpacked: 256 << 20}

// MostNesting is as far as Nesting can be raised, since every pass over a model recurses on it.
const MostNesting = 50_000

// OrDefault returns the limits with each zero field filled in.
func (l FileLimits) OrDefault() FileLimits {
	return FileLimits{
		Source:   cmp.Or(l.Source, DefaultFileLimits.Source),
		Nesting:  min(cmp.Or(l.Nesting, DefaultFileLimits.Nesting), MostNesting),
		File:     cmp.Or(l.File, DefaultFileLimits.File),
		Unpacked: cmp.Or(l.Unpacked, DefaultFileLimits.Unpacked),
	}
}

// ReadAll reads a file to its end, unless it is too large.
func (l FileLimits) ReadAll(file io.Reader) ([]byte, error) {
	most := l.OrDefault().File
	var buffer bytes.Buffer
	if file, ok := file.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			buffer.Grow(int(min(info.Size(), most)) + bytes.MinRead)
		}
	}
	_, err := buffer.ReadFrom(io.LimitReader(file, most+1))
	data := buffer.Bytes()
	if err == nil && int64(len(data)) > most {
		return nil, diag.Unplaced("it is larger than %s", Size(most)).WithRemedy(diag.Raise(File))
	}
	return data, err
}

// Size writes a number of bytes for a message.
func Size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}
