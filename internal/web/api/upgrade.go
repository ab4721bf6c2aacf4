package api

import (
	"fmt"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
)

type upgradeReply struct {
	Text    string            `json:"text"`            // of the main file
	Files   map[string][]byte `json:"files,omitempty"` // those of the files sent that have changed
	Changed bool              `json:"changed"`
	Notes   []string          `json:"notes"`
}

// upgrade carries a link or a draft of the first release over, so that its model means what it did.
func (a *asker) upgrade(args struct{ Model Source }) (*upgradeReply, error) {
	source := args.Model
	from := library.WithFiles(sentFiles(source.Files).read)
	from.Reading = source.Reading.Options(a.limits.Reading)
	from.Context = a.ctx

	var upgrade *resolve.Upgrade
	var err error
	if source.Text != nil {
		upgrade = from.UpgradeText(source.path(), *source.Text)
	} else if upgrade, err = from.Upgrade(source.Name); err != nil {
		return nil, err
	}

	out := &upgradeReply{Text: upgrade.Text, Files: map[string][]byte{}, Changed: len(upgrade.Files) > 0, Notes: []string{}}
	for path, text := range upgrade.Files {
		if _, sent := source.Files[path]; sent && (path != upgrade.Main || source.Text == nil) {
			out.Files[path] = []byte(text)
		}
	}
	for _, change := range upgrade.Changes {
		line, _ := change.Span.Position()
		out.Notes = append(out.Notes, fmt.Sprintf("%s, line %d: %s", change.Span.File.Name, line, change.Message))
	}
	return out, nil
}
