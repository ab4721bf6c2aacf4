package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io/fs"
	"path"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/xlsx"
	"github.com/savant/savant/internal/web/manual"
	"github.com/savant/savant/internal/web/wasm"
)

// Site returns the files of the static calculator, by slash-separated names.
// It calls building first if the engine has to be compiled, which takes a while.
func Site(ctx context.Context, offer Offer, building func()) (map[string][]byte, error) {
	c, err := newCatalog(inBrowser, offer)
	if err != nil {
		return nil, err
	}
	if err := c.unpackWorkbooks(); err != nil {
		return nil, err
	}
	engine, err := wasm.Files(ctx, building)
	if err != nil {
		return nil, err
	}
	// Many static hosts send WebAssembly uncompressed, so the page fetches it packed and unpacks it itself.
	// The main part is also there as it is, for a host that refuses such files.
	files := map[string][]byte{CatalogName: report.Encode(c), manual.Name: manual.JSON(), wasm.Engine: engine[wasm.Engine]}
	for name, data := range engine {
		if path.Ext(name) == ".wasm" {
			name, data = name+".gz", gzipped(data)
		}
		files[name] = data
	}
	return files, fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(page, name)
		}
		return err
	})
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, _ = packer.Write(data)                                       // a Buffer never fails
	packer.Close()
	return packed.Bytes()
}

// unpackWorkbooks spares a reader the part of the engine that reads workbooks.
func (c *catalog) unpackWorkbooks() (err error) {
	for _, e := range c.Models {
		for name, data := range e.Files {
			if !xlsx.IsWorkbook(data) {
				continue
			}
			e.Files[name], err = xlsx.Unpack(data, e.limits.OrDefault().Unpacked)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// IsSite reports whether a catalog's file was written by Site.
func IsSite(file []byte) bool {
	var c catalog
	return json.Unmarshal(file, &c) == nil && c.Engine == inBrowser
}
