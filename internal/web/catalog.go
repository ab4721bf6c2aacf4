package web

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/lang/editor"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/web/api"
	"github.com/savant/savant/models"
)

// CatalogName is the file that holds the catalog.
const CatalogName = "catalog.json"

// The places where the engine may run.
const (
	onServer  = "server"
	inBrowser = "wasm"
)

// Offer is what a calculator is made from.
type Offer struct {
	Models  []string        // files or built-in names; none stands for all the built-in models
	Reading api.ReadOptions // for their data files
	Limits  api.Limits
}

// catalog is the models on offer, and how to reach the engine.
type catalog struct {
	Engine string   `json:"engine"`
	Watch  bool     `json:"watch"` // a model may change, so the page asks again
	Upload int64    `json:"max_upload"`
	Models []*entry `json:"models"`
	// Keywords are here so that the page can colour a model before its engine has loaded.
	Keywords []string `json:"keywords"`
}

// entry is a model, with every file of the user's that it reads.
type entry struct {
	api.Source
	Label string `json:"label"`
	Help  string `json:"help"`

	folder string // that the files' names start from; "" for a built-in model
	limits budget.FileLimits
	sought []string // the files that it looked for, found or not
}

func newCatalog(engine string, offer Offer) (*catalog, error) {
	names := offer.Models
	if len(names) == 0 {
		names = models.Names()
	}
	c := &catalog{Engine: engine, Upload: offer.Limits.Upload, Keywords: editor.Keywords()}
	for _, name := range names {
		e, err := newEntry(name, offer)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(c.Models, func(other *entry) bool { return other.Name == e.Name }) {
			return nil, fmt.Errorf("two models are both named %s, so a link could not tell them apart", e.Name)
		}
		c.Models = append(c.Models, e)
	}
	return c, nil
}

func newEntry(name string, offer Offer) (*entry, error) {
	disk := library.WithDisk()
	disk.Reading = offer.Reading.Options(offer.Limits.Reading)
	model, err := disk.Load(name)
	if err != nil {
		return nil, err
	}
	if len(model.Files) == 0 {
		return &entry{Source: api.Source{Name: strings.TrimSuffix(name, ".savant")}, Label: model.Doc.Label, Help: model.Doc.Help}, nil
	}
	// The page knows the files by their paths from the model's folder, so a site gives away nothing of the disk.
	main := filepath.FromSlash(model.Files[0])
	e := &entry{Source: api.Source{Name: filepath.Base(main), Reading: offer.Reading}, folder: filepath.Dir(main), limits: offer.Limits.Reading}
	e.gather()
	return e, nil
}

// gather reads the model again, to learn which files it needs now. A mistake in it is left for the page to show.
func (e *entry) gather() {
	e.Files, e.sought = map[string][]byte{}, nil
	files := library.WithFiles(e.readAndKeep)
	files.Reading = e.Reading.Options(e.limits)
	if model, err := files.Load(e.Name); err == nil {
		e.Label, e.Help = model.Doc.Label, model.Doc.Help
	}
}

func (e *entry) readFromDisk(name string) ([]byte, error) {
	name = filepath.FromSlash(name)
	if !filepath.IsAbs(name) {
		name = filepath.Join(e.folder, name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return e.limits.ReadAll(file)
}

// changed compares contents, since an editor may save twice within one tick of the file system's clock.
func (e *entry) changed() bool {
	return slices.ContainsFunc(e.sought, func(name string) bool {
		data, err := e.readFromDisk(name)
		old, had := e.Files[name]
		return had != (err == nil) || !bytes.Equal(data, old)
	})
}

func (e *entry) readAndKeep(name string) ([]byte, error) {
	e.sought = append(e.sought, name)
	data, err := e.readFromDisk(name)
	if err == nil {
		e.Files[name] = data
	}
	return data, err
}

// refresh follows the files on disk, and returns the catalog as JSON.
func (c *catalog) refresh() []byte {
	for _, e := range c.Models {
		if e.changed() {
			e.gather()
		}
	}
	return report.Encode(c)
}
