//go:build !wasm

package charset

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

func namedEncoding(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16le, windows-1251, shift_jis, gbk or euc-kr", name)
	}
	return named, nil
}
