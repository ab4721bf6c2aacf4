package cli

// A file of the right form may still be the user's: typed by hand, or edited since a command wrote it. CSV and plain
// text have no form to go by at all. Refusing would break the scripts that run a command again, so such a file is
// copied before it is replaced. A checksum of each output is kept in the user's cache, only to spare needless copies.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceOutput is replaceFile for a result. It keeps a copy of anything but what it last wrote there.
func (a *app) replaceOutput(ctx context.Context, path string, content func(io.Writer) error) error {
	record := recordOf(path)
	written, _ := os.ReadFile(record) // with no record, a copy is kept
	fresh, backup := crc32.NewIEEE(), ""
	err := replaceFile(ctx, path, func(w io.Writer) error {
		if err := content(io.MultiWriter(w, fresh)); err != nil || !isFile(path) {
			return err
		}
		old := crc32.NewIEEE()
		size, err := copyFile(old, path)
		if err == nil && size > 0 && old.Sum32() != fresh.Sum32() && !bytes.Equal(old.Sum(nil), written) {
			backup, err = keepCopy(path)
		}
		return err
	})
	if err := a.settleCopy(path, backup, err); err != nil {
		return err
	}
	if record != "" && os.MkdirAll(filepath.Dir(record), 0o700) == nil {
		_ = os.WriteFile(record, fresh.Sum(nil), 0o600)
	}
	return nil
}

// settleCopy tells of the copy of a file that was replaced, if there is one, or removes it if replacing failed.
func (a *app) settleCopy(path, backup string, failure error) error {
	if failure != nil {
		_ = os.Remove(backup) // the file is as it was
	} else if backup != "" {
		a.note(fmt.Sprintf("%s may have held your own work, so what it held is kept as %s", path, backup))
	}
	return failure
}

// recordOf returns the file that holds the checksum of an output, or "" if the user has no cache.
func recordOf(path string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	whole, _ := filepath.Abs(path)
	return filepath.Join(cache, "savant", "written", fmt.Sprintf("%.16x", sha256.Sum256([]byte(whole))))
}

func copyFile(to io.Writer, path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, fileError("read", path, err)
	}
	defer file.Close()
	return io.Copy(to, file)
}

// keepCopy copies a file to the first free name of NAME.bak, NAME.2.bak and so on.
func keepCopy(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fileError("read", path, err)
	}
	for n, name := 2, path+".bak"; ; n, name = n+1, fmt.Sprintf("%s.%d.bak", path, n) {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", fileError("write", name, err)
		}
		_, err = copyFile(namedWriter{file, name}, path)
		return name, cmp.Or(err, file.Close())
	}
}
