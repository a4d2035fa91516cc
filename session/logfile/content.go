package logfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

const (
	chunkSize = 256 << 10
	// Content up to maxEmbedded lives in its manifest, which spares a small write two more trees.
	maxEmbedded = 1 << 10
)

// manifest is the stored description of one content: embedded and the bytes,
// or chunked, the size in 8 bytes, and the SHA-256 of each chunk; or, in a replica, remote and the size.
type manifest []byte

const (
	embedded = 'e'
	chunked  = 'c'
	remote   = 'r'
)

func chunkedManifest(size int64, sums []byte) manifest {
	return append(binary.BigEndian.AppendUint64(manifest{chunked}, uint64(size)), sums...)
}

func (m manifest) size() int64 {
	if m[0] == embedded {
		return int64(len(m) - 1)
	}
	return int64(binary.BigEndian.Uint64(m[1:]))
}

func (m manifest) sums() [][]byte {
	if m[0] == embedded {
		return nil
	}
	return slices.Collect(slices.Chunk([]byte(m[9:]), sha256.Size))
}

// ErrPurged is the refusal of a content that is no longer stored.
var ErrPurged = fault.New(fault.NotFound, "This version of the file has been purged.")

// ContentsOf returns the contents that an event names.
func ContentsOf(e event.Event) (path string, hashes []string) {
	switch data := e.Data.(type) {
	case *event.FileChanged:
		if data.Hash != "" {
			return data.Path, []string{data.Hash}
		}
	case *event.FileRead:
		return data.Path, data.Contents()
	}
	return "", nil
}

func isStored(tx *bolt.Tx, hash string) bool {
	return tx.Bucket(contentsBucket).Get([]byte(hash)) != nil
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// putContent stores content, which must not change before the commit, unless it is there already.
func (f *File) putContent(tx *bolt.Tx, content []byte) (hash string, err error) {
	hash = hashOf(content)
	contents := tx.Bucket(contentsBucket)
	if contents.Get([]byte(hash)) != nil {
		return hash, nil
	}
	if len(content) <= maxEmbedded {
		f.head.Bytes += int64(len(content))
		return hash, contents.Put([]byte(hash), append(manifest{embedded}, content...))
	}
	var sums []byte
	for chunk := range slices.Chunk(content, chunkSize) {
		sum := sha256.Sum256(chunk)
		if err := f.putChunk(tx, sum[:], chunk); err != nil {
			return "", err
		}
		sums = append(sums, sum[:]...)
	}
	return hash, contents.Put([]byte(hash), chunkedManifest(int64(len(content)), sums))
}

// putChunk files chunks under rising numbers. Under their hashes, each new one would have its large neighbours written again.
func (f *File) putChunk(tx *bolt.Tx, sum, chunk []byte) error {
	ids, chunks := tx.Bucket(chunkIDsBucket), tx.Bucket(chunksBucket)
	if ids.Get(sum) != nil {
		return nil
	}
	id, err := chunks.NextSequence()
	if err != nil {
		return err
	}
	f.head.Bytes += int64(len(chunk))
	chunks.FillPercent = 1
	return errors.Join(ids.Put(sum, numberKey(id)), chunks.Put(numberKey(id), chunk))
}

func appendChunk(to []byte, tx *bolt.Tx, sum []byte) ([]byte, error) {
	id := tx.Bucket(chunkIDsBucket).Get(sum)
	if id == nil {
		return nil, ErrPurged
	}
	return append(to, tx.Bucket(chunksBucket).Get(id)...), nil
}

// wholeContent is for content that is stored in chunks.
func wholeContent(tx *bolt.Tx, hash string) (content []byte, err error) {
	m := manifest(tx.Bucket(contentsBucket).Get([]byte(hash)))
	if m == nil {
		return nil, ErrPurged
	}
	content = make([]byte, 0, m.size())
	for _, sum := range m.sums() {
		if content, err = appendChunk(content, tx, sum); err != nil {
			return nil, err
		}
	}
	return content, nil
}

// Open implements workspace.Workspace. The reader holds no transaction, so a slow one delays nobody.
func (f *File) Open(hash string) (io.ReadSeeker, error) { return f.open(hash, maxMapped) }

// OpenOnce is Open for a download or a copy, which keeps little of any content resident.
func (f *File) OpenOnce(hash string) (io.ReadSeeker, error) { return f.open(hash, 0) }

func (f *File) open(hash string, mapped int) (io.ReadSeeker, error) {
	var m manifest
	err := f.peek(func(tx *bolt.Tx) error {
		m = bytes.Clone(tx.Bucket(contentsBucket).Get([]byte(hash)))
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		return nil, ErrPurged
	case m[0] == embedded:
		return bytes.NewReader(m[1:]), nil
	case m[0] == remote:
		return f.options.Origin.Open(hash, m.size()), nil
	}
	sums := m.sums()
	return ReadChunks(m.size(), chunkSize, func(index int64, buffer []byte) (chunk []byte, err error) {
		err = f.peek(func(tx *bolt.Tx) (err error) {
			chunk, err = appendChunk(buffer, tx, sums[index])
			if (len(sums) > mapped || f.head.IsLibrary()) && f.chunksRead.Add(1)%unmapEvery == 0 {
				state.Unmap(tx)
			}
			return err
		})
		return chunk, err
	}), nil
}

// Tools may read a content again, so one of up to maxMapped chunks stays resident.
// Of any other, and of a library, no more than unmapEvery do.
const maxMapped, unmapEvery = 512, 32

// ReadChunks reads a content that is stored in chunks of one size, and keeps the last of them. It is for one goroutine.
// load fetches a chunk, and may append it to the empty buffer.
func ReadChunks(size, chunkSize int64, load func(index int64, buffer []byte) ([]byte, error)) *io.SectionReader {
	return io.NewSectionReader(&chunkReader{load: load, size: chunkSize, loaded: -1}, 0, size)
}

type chunkReader struct {
	load         func(index int64, buffer []byte) ([]byte, error)
	size, loaded int64
	chunk        []byte
}

func (r *chunkReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		if index := at / r.size; index != r.loaded {
			r.loaded = -1
			if r.chunk, err = r.load(index, r.chunk[:0]); err != nil {
				return n, err
			}
			r.loaded = index
		}
		if at%r.size >= int64(len(r.chunk)) {
			return n, errors.New("a stored chunk is shorter than its manifest says")
		}
		n += copy(p[n:], r.chunk[at%r.size:])
	}
	return n, nil
}
