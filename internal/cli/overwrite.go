package cli

// A command replaces its own earlier output, and never what the user wrote. Files are copied
// and cloned, so each kind of output is known by its form, and one of another form is refused (see keep.go
// for the rest). Models and modules are meant to be edited, and so they also carry a checksum.

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/write"
)

// ownForm reports whether a file's content is of the form that a command writes. Of a long file it gets the first lines.
type ownForm func(old []byte) bool

// isFile reports whether a path leads to a file that holds data, and not to a device or to nothing.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// refuseSource refuses to write over a file that the result is made from.
func (a *app) refuseSource(path string, sources []string) error {
	if !isFile(path) {
		return nil
	}
	target, _ := os.Stat(path)
	for _, source := range sources {
		info, _ := os.Stat(source)
		if input, ok := a.stdin.(*os.File); ok && source == "-" {
			info, _ = input.Stat()
		}
		if os.SameFile(info, target) {
			return mistake("--out would overwrite %s, which the result is made from", path).WithHint("name another file")
		}
	}
	return nil
}

// refuseForeign refuses to write over content that is not the command's own.
func refuseForeign(path string, isOwn ownForm) error {
	if !isFile(path) {
		return nil // nothing can be lost, and writing reports any fault
	}
	file, err := os.Open(path)
	if err != nil {
		return fileError("read", path, err)
	}
	defer file.Close()
	const enough = 4 << 20
	old, err := io.ReadAll(io.LimitReader(file, enough))
	if err != nil {
		return fileError("read", path, err)
	}
	if end := bytes.LastIndexByte(old, '\n'); len(old) == enough && end > 0 {
		old = old[:end+1]
	}
	if len(bytes.TrimSpace(old)) > 0 && !isOwn(old) {
		return wouldOverwrite(path)
	}
	return nil
}

// refuseChanged refuses to go on from a file that was edited after it was read.
func refuseChanged(path string, read []byte) error {
	if path == "-" || !isFile(path) {
		return nil
	}
	if now, _ := os.ReadFile(path); !bytes.Equal(now, read) {
		return mistake("%s was changed while the command was working on it", path).WithHint("run the command again")
	}
	return nil
}

func wouldOverwrite(path string) error {
	return mistake("cannot write there: it would overwrite %s, which holds work that this command did not write", path).
		WithHint("write somewhere else, or delete that file first")
}

func hasMatch(pattern string, data []byte) bool { return regexp.MustCompile(pattern).Match(data) }

// ownResult goes by the file's extension. A report in plain text and a table in CSV have no mark to be told by.
func ownResult(path string, format write.Format) ownForm {
	extension := strings.ToLower(filepath.Ext(path))
	isPage := func(f write.Format) bool { return f.OwnLines != "" && slices.Contains(f.Extensions, extension) }
	return func(old []byte) bool {
		switch {
		case extension == ".savant", extension == ".lua", hasMatch(`<!--\s*(?i:savant)\s*:`, old):
			return false
		case bytes.HasPrefix(old, []byte("PK\x03\x04")):
			return isOwnWorkbook(path)
		case extension == ".json":
			return !hasMatch(`\A\s*(\[\s*[\[{]|\{\s)`, old)
		case isPage(format):
			return hasMatch(`\A(?:(?:`+format.OwnLines+`)?\r?\n)*\z`, old)
		case slices.ContainsFunc(write.Formats(), isPage):
			return !hasMatch(`(?im)^(#+ |==+[^=\n]+==|<!doctype|<html|<p>)`, old)
		}
		return true
	}
}

// isOwnWorkbook reports whether no spreadsheet program has saved a workbook, as each leaves its name in it.
func isOwnWorkbook(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	_, notWorkbook := fs.Stat(archive, "xl/workbook.xml")
	properties, unsigned := fs.ReadFile(archive, "docProps/app.xml")
	return notWorkbook == nil && (unsigned != nil || bytes.Contains(properties, []byte("<Application>Savant<")))
}

func isOwnChart(old []byte) bool {
	return hasMatch(`\A<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[^"]*" role="img" font-family=`, old)
}

func isOwnFormula(old []byte) bool {
	return hasMatch(`\A(<math display="block"|\\begin\{aligned\}\s+&)(.*\n)(([<|{\\&].*|.*(\\\\|\\end\{array\})\r?|\r?)\n)*\z`, old)
}

// ownCopyOf knows an earlier copy of a page: most of its text, figures aside, is in the page still.
func ownCopyOf(page []byte) ownForm {
	return func(old []byte) bool {
		figures := regexp.MustCompile(`\d[\d.,]*`)
		lines := map[string]bool{}
		for line := range bytes.Lines(figures.ReplaceAll(page, nil)) {
			lines[string(bytes.TrimSpace(line))] = true
		}
		words, kept := figures.ReplaceAll(old, nil), 0
		for line := range bytes.Lines(words) {
			if lines[string(bytes.TrimSpace(line))] {
				kept += len(line)
			}
		}
		return 4*kept > 3*len(words)
	}
}

// sourceCode is a kind of output that its user may go on to edit.
type sourceCode struct {
	comment string // what starts one
	opening string // a pattern for the first line
}

var (
	fittedModel = &sourceCode{comment: "#", opening: `\A## .*: recovered from observations`}
	luaModule   = &sourceCode{comment: "--", opening: `\A-- Savant wrote this module`}
)

const sealWords = " Savant replaces this file only while it is unedited: "

// sealed ends a text with a comment that holds its checksum.
func (s *sourceCode) sealed(text string) string {
	return text + s.comment + sealWords + checksum([]byte(text)) + "\n"
}

// isOwn accepts a text with no seal too, which is what standard output gets.
func (s *sourceCode) isOwn(old []byte) bool {
	text, seal, isSealed := bytes.Cut(old, []byte(s.comment+sealWords))
	return hasMatch(s.opening, old) && (!isSealed || string(bytes.TrimSpace(seal)) == checksum(text))
}

// checksum ignores carriage returns, which version control may put in.
func checksum(data []byte) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(bytes.ReplaceAll(data, []byte("\r"), nil)))
}
