package logfile

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/session/state"
)

// alwaysCopied is as much live data as is copied whatever has been freed.
const alwaysCopied = 4 << 20

// extent is some bytes of a file.
type extent struct{ start, end int64 }

// erase destroys what has been deleted, whose pages bbolt only marks as free. It overwrites those, or, if that is
// no more work, copies the rest to a new file, which gives the space back. Nothing may be waiting for Sync.
func (f *File) erase() error {
	free, used, err := f.freePages()
	if err != nil {
		return err
	}
	var freed int64
	for _, pages := range free {
		freed += pages.end - pages.start
	}
	if used-freed <= max(freed, alwaysCopied) {
		return f.rewrite()
	}
	return overwrite(f.path, free, used)
}

// freePages also returns where the pages end. It waits for those who may still be reading a free one.
func (f *File) freePages() (free []extent, end int64, err error) {
	f.swap.Lock()
	tx, err := f.db.Begin(true) // only a writer may ask for the free list
	f.swap.Unlock()
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = errors.Join(err, tx.Rollback()) }()
	defer state.Unmap(tx)
	size := int64(f.db.Info().PageSize)
	err = guard(func() error {
		for at := int64(0); at < tx.Size(); at += size {
			page, err := tx.Page(int(at / size))
			switch last := len(free) - 1; {
			case err != nil:
				return err
			case page.Type != "free":
				at += int64(page.OverflowCount) * size
			case last >= 0 && free[last].end == at:
				free[last].end += size
			default:
				free = append(free, extent{at, at + size})
			}
		}
		return nil
	})
	return free, tx.Size(), err
}

// overwrite puts zeros into some extents, and into all from an offset on, where a commit that was cut off may have left its pages.
func overwrite(path string, extents []extent, from int64) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	const step = 256 << 10
	zeros, found := make([]byte, step), make([]byte, step)
	for _, each := range append(extents, extent{from, info.Size()}) {
		for at := each.start; at < each.end; at += step {
			n := min(step, each.end-at)
			if _, err = file.ReadAt(found[:n], at); err == nil && !bytes.Equal(found[:n], zeros[:n]) {
				_, err = file.WriteAt(zeros[:n], at)
			}
			if err != nil {
				return err
			}
		}
	}
	return file.Sync()
}

// rewrite copies the live data to a new file and swaps that in. A crash leaves one of the two, whole.
func (f *File) rewrite() error {
	copyPath := filepath.Join(f.options.Spool, "purge-"+filepath.Base(f.path))
	defer os.Remove(copyPath)
	fresh, err := state.OpenFile(copyPath, true)
	if err != nil {
		return err
	}
	if err := errors.Join(guard(func() error { return bolt.Compact(fresh, f.db, chunksPerCommit*chunkSize) }), fresh.Close()); err != nil {
		return err
	}
	f.swap.Lock()
	defer f.swap.Unlock()
	swapErr := errors.Join(f.db.Close(), os.Rename(copyPath, f.path), state.SyncFolder(filepath.Dir(f.path)))
	f.db, err = state.OpenFile(f.path, false)
	if err == nil && f.options.Origin != nil {
		f.db.NoSync, f.db.NoGrowSync = true, true
	}
	return errors.Join(swapErr, err)
}
