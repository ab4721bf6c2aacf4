package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"strings"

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
	files, err := staticFiles(ctx, building, wasm.Calculating, wasm.Full)
	if err != nil {
		return nil, err
	}
	files[CatalogName] = report.Encode(c)
	// The main engine is also there unpacked, for a host that refuses .gz files.
	unpacker, err := gzip.NewReader(bytes.NewReader(files[wasm.Calculating]))
	if err != nil {
		return nil, err
	}
	files[strings.TrimSuffix(wasm.Calculating, ".gz")], err = io.ReadAll(unpacker)
	return files, err
}

// staticFiles returns the files of a site that do not depend on its models, with some builds of the engine.
func staticFiles(ctx context.Context, building func(), builds ...string) (map[string][]byte, error) {
	files, err := wasm.Files(ctx, building, builds...)
	if err != nil {
		return nil, err
	}
	files[manual.Name] = manual.JSON()
	err = fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(page, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files[shellName] = wasm.Pack(shell(files))
	return files, nil
}

// unpackWorkbooks spares a reader the full engine, which alone reads workbooks.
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
