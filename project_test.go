package savant_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/savant/savant"

// projectFiles returns the project's own files with that ending.
func projectFiles(t *testing.T, ending string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "node_modules" || entry.IsDir() && len(path) > 1 && path[0] == '.':
			return fs.SkipDir
		case strings.HasSuffix(path, ending):
			paths = append(paths, filepath.ToSlash(path))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestImportsPointDownTheArchitecturesTable(t *testing.T) {
	rows := map[string]int{}
	for row, line := range strings.Split(readFile(t, "docs/architecture.md"), "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(cells[1], -1) {
				rows[name[1]] = row
			}
		}
	}
	family := func(folder string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(folder, "internal/"), "/")
		if name == "" || name == "." {
			return "savant"
		}
		return name
	}
	for _, path := range projectFiles(t, ".go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		from := family(filepath.ToSlash(filepath.Dir(path)))
		if rows[from] == 0 {
			t.Errorf("the table lacks %s", from)
		}
		for _, imported := range file.Imports {
			folder, isOurs := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), module)
			if to := family(strings.TrimPrefix(folder, "/")); isOurs && to != from && rows[to] <= rows[from] {
				t.Errorf("%s imports %s, which is not below it", path, to)
			}
		}
	}
}

// eachProductFile parses the Go files that are not tests, in the folders that a pattern matches.
func eachProductFile(t *testing.T, folders string, visit func(path string, file *ast.File)) {
	t.Helper()
	for _, path := range projectFiles(t, ".go") {
		if strings.HasSuffix(path, "_test.go") || !regexp.MustCompile(folders).MatchString(path) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		visit(path, file)
	}
}

func TestSomeLayersKnowNothingOfOthers(t *testing.T) {
	for folders, strangers := range map[string]string{
		`^internal/(prob|table)/`:       `/internal/(lang|engine|query)/`,
		`^(internal/(cli|web)/|[^/]+$)`: `/internal/engine/`,
	} {
		eachProductFile(t, folders, func(path string, file *ast.File) {
			for _, imported := range file.Imports {
				if regexp.MustCompile(strangers).MatchString(imported.Path.Value) {
					t.Errorf("%s imports %s", path, imported.Path.Value)
				}
			}
		})
	}
}

func TestOnlyQueryStartsTheEngine(t *testing.T) {
	eachProductFile(t, `^(internal/(cli|web|publish)/|cmd/|[^/]+$)`, func(path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.SelectorExpr); ok && types.ExprString(name) == "eval.New" {
				t.Errorf("%s starts the engine, where it should send a query.Request", path)
			}
		}
	})
}

// The front ends word remedies for their own readers, so nothing below them may speak of the command line.
func TestOnlyFrontEndsNameFlags(t *testing.T) {
	frontEnds := regexp.MustCompile(`^(cmd|bench|examples|internal/(cli|testenv|web/wasm|publish/sync))/`)
	flag := regexp.MustCompile("(^|[ (`'])(--[a-z]{2}|-m\\b)|`savant [a-z]")
	eachProductFile(t, "", func(path string, file *ast.File) {
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.BasicLit)
			if ok && literal.Kind == token.STRING && flag.MatchString(literal.Value[1:]) && !frontEnds.MatchString(path) {
				t.Errorf("%s names a flag or a command, where a diag.Remedy should stand: %s", path, literal.Value)
			}
		}
	})
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range projectFiles(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			found := err == nil && anchor == ""
			if err == nil && anchor != "" {
				for line := range strings.Lines(readFile(t, target)) {
					heading := notInAnchor.ReplaceAllString(strings.ToLower(line), "")
					found = found || line[0] == '#' && strings.ReplaceAll(strings.TrimSpace(heading), " ", "-") == anchor
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
