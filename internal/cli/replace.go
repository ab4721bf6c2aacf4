package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// replaceFile writes a file whole or not at all. Permissions and symbolic links survive.
func replaceFile(ctx context.Context, path string, content func(io.Writer) error) error {
	// Opening refuses a folder or a read-only file, which a rename would not. For a new
	// file, it shows what permissions the user's files get, and where a link leads.
	_, absent := os.Stat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fileError("write", path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fileError("write", path, err)
	}
	if !info.Mode().IsRegular() { // a device or a pipe cannot be replaced
		return content(namedWriter{file, path})
	}
	file.Close()
	target, err := filepath.EvalSymlinks(path)
	if err == nil && errors.Is(absent, fs.ErrNotExist) {
		err = os.Remove(target)
	}
	if err != nil {
		return fileError("write", path, err)
	}

	from, to := io.Pipe()
	stored := make(chan error)
	go func() {
		err := atomic.WriteFile(target, from)
		from.CloseWithError(err)
		stored <- err
	}()
	// After Ctrl-C the process may end before content does, and the temporary file must be gone by then.
	defer context.AfterFunc(ctx, func() { to.CloseWithError(ctx.Err()) })()
	err = content(namedWriter{to, path})
	to.CloseWithError(errors.Join(err, ctx.Err()))
	if failure := <-stored; err == nil && failure != nil {
		return fileError("write", path, failure)
	}
	if err == nil {
		_ = os.Chmod(target, info.Mode().Perm()) // some file systems have no permissions to keep
	}
	return err
}

// saveFile is replaceFile for content that is at hand.
func saveFile(ctx context.Context, path string, data []byte) error {
	return replaceFile(ctx, path, writing(data))
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// namedWriter reports a failure under the user's own path.
type namedWriter struct {
	w    io.Writer
	path string
}

func (n namedWriter) Write(data []byte) (int, error) {
	count, err := n.w.Write(data)
	if err != nil {
		return count, fileError("write", n.path, err)
	}
	return count, nil
}
