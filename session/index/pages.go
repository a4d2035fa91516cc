package index

import (
	"encoding/binary"
	"net/url"
	"path/filepath"
	"sync"

	"github.com/ncruces/go-sqlite3/util/vfsutil"
	"github.com/ncruces/go-sqlite3/vfs"
)

const (
	pageSize     = 8 << 10
	checksumSize = 8 // at a page's end
)

// SQLite's secure_delete overwrites a row that is deleted, but not the copy that it left in the unused middle of a page when it
// was moved to another. So an index is written through a file system that clears that part of each page.
var clearingVFS = sync.OnceValue(func() string {
	const name = "werkbank-index"
	vfs.Register(name, clearing{vfs.Find("").(vfs.VFSFilename)})
	return name
})

// addressOf is the name under which SQLite opens an index.
func addressOf(path string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?vfs=" + clearingVFS()
}

type clearing struct{ vfs.VFSFilename }

func (v clearing) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := v.VFSFilename.OpenFilename(name, flags)
	if err == nil && flags&vfs.OPEN_MAIN_DB != 0 {
		file = clearingFile{file}
	}
	return file, flags, err
}

type clearingFile struct{ vfs.File }

func (f clearingFile) Unwrap() vfs.File               { return f.File }
func (f clearingFile) SharedMemory() vfs.SharedMemory { return vfsutil.WrapSharedMemory(f.File) }

// WriteAt follows sqlite.org/fileformat.html and, for the checksum, sqlite.org/cksumvfs.html.
func (f clearingFile) WriteAt(page []byte, offset int64) (int, error) {
	if len(page) != pageSize {
		return f.File.WriteAt(page, offset)
	}
	var header int
	switch page[0] { // other pages begin with a page's number, and so with 0 or 1
	case 2, 5:
		header = 12
	case 10, 13:
		header = 8
	}
	from, to := header+2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	if header > 0 && from < to && to <= pageSize-checksumSize {
		clear(page[from:to])
		var a, b uint32
		for rest := page[:pageSize-checksumSize]; len(rest) > 0; rest = rest[8:] {
			a += binary.LittleEndian.Uint32(rest) + b
			b += binary.LittleEndian.Uint32(rest[4:]) + a
		}
		binary.LittleEndian.PutUint64(page[pageSize-checksumSize:], uint64(b)<<32|uint64(a))
	}
	return f.File.WriteAt(page, offset)
}
