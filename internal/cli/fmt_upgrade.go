package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/table/charset"
)

// upgrade carries a model of the first release over, with the files that it reads, and names those that change.
func (a *app) upgrade(ctx context.Context, path string, onlyCheck bool) (changed bool, err error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return false, err
	}
	source := library.WithDisk()
	source.Reading = a.limited(a.dataReading)
	source.Context = ctx
	var upgrade *resolve.Upgrade
	if path == "-" {
		text, err := charset.Decode(name, data, a.dataReading.Encoding)
		if err != nil {
			return false, err
		}
		upgrade = source.UpgradeText(name, text)
	} else if upgrade, err = source.Upgrade(filepath.ToSlash(path)); err != nil {
		return false, err
	}
	// An edit is not applied twice, but half an upgrade would hide which meanings are still the old ones.
	if upgrade.Mistakes != nil {
		return false, upgrade.Mistakes
	}

	changed = len(upgrade.Files) > 0
	for _, change := range upgrade.Changes {
		line, _ := change.Span.Position()
		fmt.Fprintf(a.stderr, "%s:%d: %s\n", diag.Printable(change.Span.File.Name), line, diag.Printable(change.Message))
	}
	if path == "-" && !onlyCheck {
		_, err := io.WriteString(a.stdout, upgrade.Text)
		return changed, err
	}
	for _, file := range slices.Sorted(maps.Keys(upgrade.Files)) {
		if !onlyCheck {
			if err := a.rewriteUpgraded(ctx, filepath.FromSlash(file), upgrade.Files[file]); err != nil {
				return true, err
			}
		}
		fmt.Fprintln(a.stdout, filepath.FromSlash(file))
	}
	return changed, nil
}

// rewriteUpgraded gives a file its new text and its old line ends. It is written in UTF-8, unless a byte-order mark names its encoding.
func (a *app) rewriteUpgraded(ctx context.Context, path, text string) error {
	_, data, err := a.readInput(path)
	if err != nil {
		return err
	}
	saved, err := charset.Read(path, data, "")
	if err != nil {
		named, err := charset.Read(path, data, a.dataReading.Encoding)
		if err != nil {
			return err
		}
		if saved, err = charset.Read(path, []byte(named.Text), ""); err != nil {
			return err
		}
	}
	content := []byte(saved.Text)
	if text != saved.Plain() {
		if content, err = saved.EncodePlain(text); err != nil {
			return err
		}
	}
	return saveFile(ctx, path, content)
}
