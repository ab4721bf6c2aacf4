// Package wasm provides the calculator's engine as WebAssembly.
//
// A release has it embedded: `go generate` here builds it into the folder
// `built`, and the build tag `embedwasm` takes that in. Any other build
// compiles it on demand, from the source that it was itself built from.
package wasm

//go:generate go run ./generate built

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// The engine's files.
const (
	Engine = "savant.wasm"
	loader = "wasm_exec.js" // Go's own, which must come from the toolchain that built the engine
)

// parts has the build tag of each WebAssembly file. The page loads the others only when they are needed.
var parts = map[string]string{Engine: "", "savant-check.wasm": "check", "savant-fit.wasm": "fit", "savant-workbook.wasm": "workbook"}

const (
	module  = "github.com/savant/savant"
	command = "cmd/savant-wasm"
)

// embedded holds the engine's files in a release, and is nil otherwise.
var embedded fs.FS

// Files returns the engine and its loader, by name. It calls building first if it has to compile them.
func Files(ctx context.Context, building func()) (map[string][]byte, error) {
	if embedded != nil {
		return readEmbedded()
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, unavailable("Go is not installed")
	}
	source := findSource(ctx)
	if source == "" {
		return nil, unavailable("its source was not found")
	}
	building()
	return build(ctx, source)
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

// build compiles the parts, and takes the loader from the same toolchain.
func build(ctx context.Context, source string) (map[string][]byte, error) {
	folder, err := os.MkdirTemp("", "savant-wasm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	flags := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"}
	files := map[string][]byte{}
	for name, tag := range parts {
		path := filepath.Join(folder, name)
		if _, err := runGo(ctx, source, append(flags, "-tags="+tag, "-o", path, "./"+command)...); err != nil {
			return nil, err
		}
		files[name], err = os.ReadFile(path)
		if err != nil {
			return nil, err
		}
	}
	root, err := runGo(ctx, source, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	files[loader], err = os.ReadFile(filepath.Join(root, "lib", "wasm", loader))
	return files, err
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

func readEmbedded() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, name := range append(slices.Collect(maps.Keys(parts)), loader) {
		files[name], err = fs.ReadFile(embedded, name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
