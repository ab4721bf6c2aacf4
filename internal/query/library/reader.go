package library

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/models"
)

// WithFiles finds the user's files by calling read, whose error for a missing one must be fs.ErrNotExist.
func WithFiles(read func(name string) ([]byte, error)) resolve.Source {
	return resolve.Source{Files: reader(read), Builtins: models.FS}
}

type reader func(name string) ([]byte, error)

func (read reader) Open(name string) (fs.File, error) {
	data, err := read(name)
	return content{bytes.NewReader(data)}, err
}

type content struct{ *bytes.Reader }

func (content) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (content) Close() error               { return nil }
