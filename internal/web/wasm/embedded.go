//go:build embedwasm

package wasm

import (
	"embed"
	"io/fs"
)

//go:embed built/*.gz built/*.js
var built embed.FS

func init() { embedded, _ = fs.Sub(built, "built") } // the name is valid
