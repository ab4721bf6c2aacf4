// Generate builds the calculator's WebAssembly into a folder, for a release to embed.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/savant/savant/internal/web/wasm"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	files, err := wasm.Files(context.Background(), func() {}, wasm.Calculating, wasm.Full)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
