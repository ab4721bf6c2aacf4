package web

// The calculator as one HTML file, which works offline and straight from a disk.
//
// The file starts with a shell: index.html with its styles inline, and its modules as data URLs in an import map.
// Every other file follows as a data URL in an inert script element, where page/js/assets.js finds it. The last three are
// the catalog, the engine and the shell itself. So a page can write such a file too, with a catalog of its own,
// by adding those three to the shell; page/js/publish/onefile.js does that.

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/web/wasm"
)

const (
	shellName  = "shell.html.gz"
	workerName = "js/engine/worker.js"
	generator  = `<meta name="generator" content="Savant">`
)

// OneFile returns the whole calculator as one HTML file.
// It calls building first if the engine has to be compiled, which takes a while.
func OneFile(ctx context.Context, offer Offer, building func()) ([]byte, error) {
	c, err := newCatalog(inBrowser, offer)
	if err != nil {
		return nil, err
	}
	files, err := staticFiles(ctx, building, wasm.Full)
	if err != nil {
		return nil, err
	}
	file := shell(files)
	files[CatalogName] = report.Encode(c)
	for _, name := range []string{CatalogName, shellName, wasm.Full} {
		file = appendFile(file, name, files[name])
	}
	return file, nil
}

// IsOneFile reports whether a file starts as those of OneFile do.
func IsOneFile(start []byte) bool { return bytes.Contains(start, []byte(generator)) }

// shell returns a page that lacks only its catalog and its engine.
func shell(files map[string][]byte) []byte {
	imports := map[string]string{}
	var others []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch extension := path.Ext(name); {
		case name == workerName:
			others = appendFile(others, name, slices.Concat(files[wasm.Loader], files[name]))
		case extension == ".js" && name != wasm.Loader:
			imports[name] = dataURL(name, withBareImports(name, files[name]))
		case !slices.Contains([]string{".js", ".css", ".html", ".gz"}, extension):
			others = appendFile(others, name, files[name])
		}
	}
	// Version control may have put in carriage returns, which a browser drops before it hashes.
	text := func(name string) string { return strings.ReplaceAll(string(files[name]), "\r", "") }
	index := text("index.html")
	styleLinks := regexp.MustCompile(`<link rel="stylesheet" href="(.*)">\n`)
	var styles string
	for _, link := range styleLinks.FindAllStringSubmatch(index, -1) {
		styles += text(link[1])
	}
	importMap := string(report.Encode(map[string]any{"imports": imports}))
	const start = `import "js/main.js";`
	ownPolicy := fmt.Sprintf("default-src 'none'; script-src %s %s data: 'wasm-unsafe-eval'; style-src %s; img-src data:; "+
		"connect-src data:; worker-src blob:; base-uri 'none'; form-action 'none'", hashOf(importMap), hashOf(start), hashOf(styles))
	index = strings.NewReplacer(
		policy, ownPolicy,
		"<title>", generator+"\n<title>",
		`href="icon.svg"`, `href="`+dataURL("icon.svg", files["icon.svg"])+`"`,
		`<script type="module" src="js/main.js"></script>`,
		"<style>"+styles+"</style>\n"+`<script type="importmap">`+importMap+"</script>\n"+`<script type="module">`+start+"</script>",
		", and that this page comes from a web server and not straight from a disk", "",
		"</body>\n</html>\n", "", // which are optional, and would come before the files
	).Replace(styleLinks.ReplaceAllString(index, ""))
	return append([]byte(index), others...)
}

// withBareImports makes a module name others as the import map does, since no path is relative to a data URL.
func withBareImports(name string, module []byte) []byte {
	relative := regexp.MustCompile(`(from |import\(?) ?'(\.\.?/[^']+)'`)
	return relative.ReplaceAllFunc(module, func(statement []byte) []byte {
		parts := relative.FindSubmatch(statement)
		return fmt.Appendf(nil, "%s'%s'", parts[1], path.Join(path.Dir(name), string(parts[2])))
	})
}

func appendFile(html []byte, name string, data []byte) []byte {
	return fmt.Appendf(html, "<script type=\"text/plain\" data-file=\"%s\">%s</script>\n", name, dataURL(name, data))
}

func dataURL(name string, data []byte) string {
	return "data:" + contentTypes[path.Ext(name)] + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// hashOf is how a content security policy allows one inline script or style sheet.
func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
