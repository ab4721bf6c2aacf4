// Release builds Savant's archives, with the calculator's WebAssembly embedded. Run it from the root of a checkout:
//
//	go run ./cmd/release [-out dist] [-targets linux/amd64,…] VERSION
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	allTargets      = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
	command         = "./cmd/savant"
	versionVariable = "github.com/savant/savant/internal/cli.version"
)

// completions holds, for each shell, the file name that it looks for.
var completions = map[string]string{"bash": "savant.bash", "zsh": "_savant", "fish": "savant.fish", "powershell": "savant.ps1"}

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	targets := flag.String("targets", allTargets, "the systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || !regexp.MustCompile(`^v\d+\.\d+\.\d+[\w.-]*$`).MatchString(flag.Arg(0)) {
		log.Fatal("usage: go run ./cmd/release [-out FOLDER] [-targets OS/ARCH,…] v1.2.3")
	}
	if err := release(flag.Arg(0), strings.Split(*targets, ","), *out); err != nil {
		log.Fatal(err)
	}
}

func release(version string, targets []string, out string) error {
	if _, err := goTool(nil, "generate", "./internal/web/wasm"); err != nil {
		return err
	}
	shared, err := sharedFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		name, archive, err := buildArchive(version, target, shared)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o666)
		}
		if err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums, 0o666)
}

func goTool(env []string, args ...string) ([]byte, error) {
	tool := exec.Command("go", args...)
	tool.Env = append(os.Environ(), env...)
	tool.Stderr = os.Stderr
	output, err := tool.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", strings.Join(args, " "), err)
	}
	return output, nil
}

// sharedFiles returns what every archive holds besides the program and its notices.
func sharedFiles() ([]file, error) {
	var files []file
	for _, root := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "docs", "examples", "models"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "testdata":
				return fs.SkipDir
			case entry.IsDir() || filepath.Ext(path) == ".go":
				return nil
			}
			data, err := os.ReadFile(path)
			files = append(files, file{name: filepath.ToSlash(path), data: data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, shell := range slices.Sorted(maps.Keys(completions)) {
		script, err := goTool(nil, "run", command, "completion", shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "completions/" + completions[shell], data: script})
	}
	page, err := workbench()
	return append(files, page), err
}

// workbench returns the page with all the built-in models, as one file that needs nothing but a browser.
func workbench() (file, error) {
	const name = "savant.html"
	scratch, err := os.MkdirTemp("", "savant-release")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, name)
	if _, err := goTool(nil, "run", "-tags=embedwasm", command, "site", "--out", path); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{name: name, data: data}, err
}

func buildArchive(version, target string, shared []file) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	env := []string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"}
	program, pack, extension := "savant", packTar, ".tar.gz"
	if system == "windows" {
		program, pack, extension = "savant.exe", packZip, ".zip"
	}
	scratch, err := os.MkdirTemp("", "savant-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, program)
	if _, err := goTool(env, "build", "-trimpath", "-tags=embedwasm", "-ldflags=-s -w -X "+versionVariable+"="+version, "-o", built, command); err != nil {
		return "", nil, err
	}
	binary, readErr := os.ReadFile(built)
	notices, noticesErr := thirdPartyNotices(env)
	if err := errors.Join(readErr, noticesErr); err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("savant-%s-%s-%s", version, system, processor)
	archive, err = pack(folder, append([]file{{program, binary, true}, {name: "NOTICES", data: notices}}, shared...))
	return folder + extension, archive, err
}

// thirdPartyNotices returns the licences of Go and of the modules that are compiled in, which ask to go with the program.
func thirdPartyNotices(env []string) ([]byte, error) {
	const format = `{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	listing, err := goTool(env, "list", "-deps", "-f", format, command)
	if err != nil {
		return nil, err
	}
	var notices []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		paths, _ := filepath.Glob(filepath.Join(folder, "LICENSE*")) // the pattern is well formed
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence in %s", module, folder)
		}
		licence, err := os.ReadFile(paths[0])
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "==== %s\n\n%s\n", module, licence)
	}
	return notices, nil
}
