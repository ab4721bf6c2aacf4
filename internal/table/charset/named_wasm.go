package charset

import (
	"errors"

	"golang.org/x/text/encoding"
)

// The tables of other encodings would make the browser's download much larger.
func namedEncoding(string) (encoding.Encoding, error) {
	return nil, errors.New("only the savant command reads other encodings; save the file as UTF-8")
}
