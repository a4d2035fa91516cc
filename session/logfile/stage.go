package logfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

const chunksPerCommit = 16

// version is content that is meant for a path.
type version struct{ path, hash string }

// Stage implements workspace.Workspace. Content of one chunk shares the commit of its event.
func (f *File) Stage(path string, content io.Reader) (hash string, size int64, err error) {
	if f.options.Origin != nil {
		sweeps := f.sweeps.Load()
		if hash, size, err = f.stageAtOrigin(path, content); err == nil {
			err = f.refer(version{path, hash}, size, func() bool { return f.sweeps.Load() != sweeps })
		}
		return hash, size, err
	}
	if err := f.checkPath(path); err != nil {
		return "", 0, err
	}
	first, err := io.ReadAll(io.LimitReader(content, chunkSize+1))
	if err != nil {
		return "", 0, err
	}
	if len(first) > chunkSize {
		hash, size, err = f.stageLarge(path, io.MultiReader(bytes.NewReader(first), content))
		return hash, size, state.ExplainDisk(err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.checkRoom(path, int64(len(first))); err != nil {
		return "", 0, err
	}
	f.waiting += len(first)
	if f.waiting > chunksPerCommit*chunkSize { // as when an archive of small files is unpacked
		if err := f.commit(); err != nil {
			return "", 0, err
		}
	}
	err = f.write(func(tx *bolt.Tx) (err error) {
		hash, err = f.putContent(tx, first)
		return err
	})
	if err == nil {
		f.staged[version{path, hash}]++
	}
	return hash, int64(len(first)), err
}

// checkPath refuses what Append would, which is not worth storing.
func (f *File) checkPath(path string) error {
	return f.peek(func(tx *bolt.Tx) error {
		return f.admit(tx, []event.Event{{Data: &event.FileChanged{File: event.File{Path: path}}}}, false)
	})
}

func (f *File) checkRoom(path string, size int64) error {
	if size == 0 || f.head.Bytes+size <= f.options.MaxBytes+int64(reserve(path, 64<<20)) {
		return nil
	}
	if f.head.IsLibrary() {
		return fault.New(fault.TooLarge, "The library would pass its limit of %s, which counts every version of every file. Purge files first.",
			humanize.IBytes(uint64(f.options.MaxBytes)))
	}
	return fault.New(fault.TooLarge,
		"The workspace would pass its limit of %s, which counts every version of every file. Purge files, or start a new conversation.",
		humanize.IBytes(uint64(f.options.MaxBytes)))
}

// stageLarge spools first, so that an upload which is cut off or refused leaves nothing in a file that never shrinks.
func (f *File) stageLarge(path string, content io.Reader) (hash string, size int64, err error) {
	spool, err := os.CreateTemp(f.options.Spool, "upload-")
	if err != nil {
		return "", 0, err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()

	whole, part, buffer := sha256.New(), sha256.New(), make([]byte, 64<<10)
	var sums []byte
	for n := int64(chunkSize); n == chunkSize; size += n {
		part.Reset()
		if n, err = io.CopyBuffer(io.MultiWriter(spool, whole, part), io.LimitReader(content, chunkSize), buffer); err != nil {
			return "", 0, err
		}
		if n > 0 {
			sums = part.Sum(sums)
		}
		if size+n > f.options.MaxBytes+int64(reserve(path, 64<<20)) {
			return "", 0, f.locked(func() error { return f.checkRoom(path, size+n) })
		}
	}
	hash = hex.EncodeToString(whole.Sum(nil))
	if err := f.store(spool, version{path, hash}, chunkedManifest(size, sums)); err != nil {
		return "", 0, err
	}
	return hash, size, nil
}

func (f *File) locked(do func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return do()
}

// store copies the chunks that are new from the spool, and then puts the manifest.
func (f *File) store(spool io.ReaderAt, v version, m manifest) error {
	f.staging.RLock()
	defer f.staging.RUnlock()
	sums := m.sums()
	var fresh []int
	err := f.locked(func() error {
		f.staged[v]++
		if err := f.commit(); err != nil { // so that a chunk which counts as there cannot be dropped again
			return err
		}
		var size int64
		err := f.view(func(tx *bolt.Tx) error {
			for i, sum := range sums {
				if tx.Bucket(chunkIDsBucket).Get(sum) == nil {
					fresh, size = append(fresh, i), size+min(chunkSize, m.size()-int64(i)*chunkSize)
				}
			}
			return nil
		})
		return errors.Join(err, f.checkRoom(v.path, size))
	})
	buffer := make([]byte, min(len(fresh), chunksPerCommit)*chunkSize)
	for batch := range slices.Chunk(fresh, chunksPerCommit) {
		if err != nil {
			break
		}
		err = f.commitAlone(func(tx *bolt.Tx) error {
			state.Unmap(tx)
			for slot, i := range batch {
				chunk := buffer[slot*chunkSize:][:min(chunkSize, m.size()-int64(i)*chunkSize)]
				if _, err := spool.ReadAt(chunk, int64(i)*chunkSize); err != nil {
					return err
				}
				if err := f.putChunk(tx, sums[i], chunk); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return f.locked(func() error {
		if err == nil {
			err = f.write(func(tx *bolt.Tx) error { return tx.Bucket(contentsBucket).Put([]byte(v.hash), m) })
		}
		if err != nil {
			f.unstage(v, false)
		}
		return err
	})
}

// commitAlone gives a large change a transaction of its own, so that its failure costs a run no events.
func (f *File) commitAlone(change func(*bolt.Tx) error) error {
	return f.locked(func() error { return f.alone(change) })
}

func (f *File) alone(change func(*bolt.Tx) error) error {
	if err := f.commit(); err != nil {
		return err
	}
	if err := f.write(change); err != nil {
		return err
	}
	return f.commit()
}

// settle ends the wait of the contents that events refer to. After a purge, nothing at its path is waited for.
func (f *File) settle(events []event.Event, appended bool) {
	for _, e := range events {
		if reading, ok := e.Data.(*event.FileRead); ok {
			for _, hash := range reading.Contents() {
				f.unstage(version{reading.Path, hash}, appended)
			}
		}
		change, ok := e.Data.(*event.FileChanged)
		if ok && change.Purged && appended {
			maps.DeleteFunc(f.staged, func(v version, _ int) bool { return v.path == change.Path })
		} else if ok && !change.Deleted {
			f.unstage(version{change.Path, change.Hash}, appended)
		}
	}
}

func (f *File) unstage(v version, used bool) {
	f.staged[v]--
	if f.staged[v] <= 0 {
		delete(f.staged, v)
	}
	f.orphans = f.orphans || !used
}
