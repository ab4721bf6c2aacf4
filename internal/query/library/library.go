// Package library says where models are found: among the built-in ones, and on the user's disk.
package library

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/models"
)

// Builtins finds only the built-in models, so a model loaded from it can read no file.
func Builtins() resolve.Source { return resolve.Source{Builtins: models.FS} }

// WithDisk also finds any file, by a path that is absolute or starts in the working directory.
func WithDisk() resolve.Source { return resolve.Source{Files: disk{}, Builtins: models.FS} }

// disk is unlike os.DirFS in that it has no root.
type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(filepath.FromSlash(name)) }
