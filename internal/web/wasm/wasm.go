// Package wasm provides the calculator's engine as WebAssembly.
//
// A release has it embedded: `go generate` here builds it into the folder
// `built`, and the build tag `embedwasm` takes that in. Any other build
// compiles it on demand, from the source that it was itself built from.
package wasm

//go:generate go run ./generate built

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
)

// The engine's files. Many static hosts send WebAssembly uncompressed, so the page fetches it packed and unpacks it itself.
const (
	Calculating = "savant.wasm.gz"      // all that most readers need
	Full        = "savant-full.wasm.gz" // every operation; a site loads it only when it is needed
	Loader      = "wasm_exec.js"        // Go's own, which must come from the toolchain that built the engine
)

var buildTags = map[string]string{Calculating: "", Full: "full"}

const (
	module  = "github.com/savant/savant"
	command = "cmd/savant-wasm"
)

// embedded holds the engine's files in a release, and is nil otherwise.
var embedded fs.FS

// Files returns some builds of the engine and their Loader, by name. It calls building first if it has to compile them.
func Files(ctx context.Context, building func(), builds ...string) (map[string][]byte, error) {
	if embedded != nil {
		return readEmbedded(builds)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, unavailable("Go is not installed")
	}
	source := findSource(ctx)
	if source == "" {
		return nil, unavailable("its source was not found")
	}
	building()
	return build(ctx, source, builds)
}

func unavailable(reason string) error {
	return diag.Unplaced("this build of savant lacks the calculator's WebAssembly, and cannot compile it: %s", reason).
		WithHint("use a release build, which has it; or install Go, and run this command inside a checkout: `git clone https://%s`", module)
}

// findSource looks where this file was compiled, and then around the program and the working directory.
func findSource(ctx context.Context) string {
	_, file, _, _ := runtime.Caller(0)
	file = filepath.FromSlash(file)
	if !filepath.IsAbs(file) { // -trimpath leaves its place within the module cache
		cache, _ := runGo(ctx, "", "env", "GOMODCACHE")
		file = filepath.Join(cache, file)
	}
	program, _ := os.Executable()
	here, _ := os.Getwd()
	for _, folder := range []string{file, program, here} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			manifest, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
			if words := strings.Fields(string(manifest)); len(words) > 1 && words[1] == module {
				return folder
			}
		}
	}
	return ""
}

// build compiles the engine, and takes the loader from the same toolchain.
func build(ctx context.Context, source string, builds []string) (map[string][]byte, error) {
	folder, err := os.MkdirTemp("", "savant-wasm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	packed, failures := make([][]byte, len(builds)), make([]error, len(builds))
	var compilers sync.WaitGroup
	for i, name := range builds {
		compilers.Go(func() { packed[i], failures[i] = compile(ctx, source, buildTags[name], filepath.Join(folder, name)) })
	}
	compilers.Wait()
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for i, name := range builds {
		files[name] = packed[i]
	}
	root, err := runGo(ctx, source, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	files[Loader], err = os.ReadFile(filepath.Join(root, "lib", "wasm", Loader))
	return files, err
}

func compile(ctx context.Context, source, tag, path string) ([]byte, error) {
	_, err := runGo(ctx, source, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-tags="+tag, "-o", path, "./"+command)
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	return Pack(program), err
}

// Pack compresses a file, as the page expects of one whose name ends in .gz.
func Pack(data []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(data) // a Buffer never fails
	packer.Close()
	return packed.Bytes()
}

func runGo(ctx context.Context, source string, args ...string) (string, error) {
	tool := exec.CommandContext(ctx, "go", args...)
	tool.Dir, tool.Env = source, append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	output, err := tool.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("cannot compile the calculator's WebAssembly in %s:\n%s", source, failed.Stderr)
	}
	return strings.TrimSpace(string(output)), err
}

func readEmbedded(builds []string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, name := range append([]string{Loader}, builds...) {
		files[name], err = fs.ReadFile(embedded, name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
