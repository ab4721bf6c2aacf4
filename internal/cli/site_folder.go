package cli

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/web"
)

// checksumsName is the file in which a site keeps the checksums of the others.
const checksumsName = "checksums.json"

// writeSite writes each file whole or not at all, and leaves the rest of the folder alone.
// If it is stopped, running it again finishes the work.
func writeSite(ctx context.Context, folder string, files map[string][]byte) error {
	sums := map[string]string{}
	for name, data := range files {
		sums[name] = checksum(data)
	}
	names := append(slices.Sorted(maps.Keys(files)), checksumsName)
	files[checksumsName] = report.Encode(sums)
	if err := refuseForeignFiles(folder, files); err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fileError("write", path, err)
		}
		if err := saveFile(ctx, path, files[name]); err != nil {
			return err
		}
	}
	return nil
}

func holdsSite(folder string) bool {
	catalog, _ := os.ReadFile(filepath.Join(folder, web.CatalogName))
	return web.IsSite(catalog)
}

// refuseForeignFiles lets a site replace only what an earlier site wrote, and nobody has edited since.
func refuseForeignFiles(folder string, files map[string][]byte) error {
	var earlier map[string]string
	sums, missing := os.ReadFile(filepath.Join(folder, checksumsName))
	if missing != nil && holdsSite(folder) {
		return nil
	}
	isListed := json.Unmarshal(sums, &earlier) == nil && earlier[web.CatalogName] != ""
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if _, err := os.Lstat(path); err != nil || name == checksumsName && isListed {
			continue
		}
		old, err := os.ReadFile(path)
		sum := checksum(old)
		if err != nil || sum != earlier[name] && sum != checksum(files[name]) {
			return wouldOverwrite(path)
		}
	}
	return nil
}
