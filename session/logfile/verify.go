package logfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/session/state"
)

// Copy writes the file as it is after its last commit.
func (f *File) Copy(w io.Writer) error {
	return f.view(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(w)
		return err
	})
}

// Verify reads all of a file that is not open, and returns its first fault.
func Verify(path string) error {
	if err := state.VerifyFile(path); err != nil {
		return err
	}
	f, err := Open(path, Options{})
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.view(func(tx *bolt.Tx) error { return errors.Join(verifyContents(tx), f.verifyLog(tx)) }); err != nil {
		return err
	}
	return loop.Check(f.Replay)
}

func verifyContents(tx *bolt.Tx) error {
	var chunk []byte
	return tx.Bucket(contentsBucket).ForEach(func(hash, value []byte) (err error) {
		m, whole, size := manifest(value), sha256.New(), 0
		if m[0] == embedded {
			size, _ = whole.Write(m[1:])
		}
		for _, sum := range m.sums() {
			if chunk, err = appendChunk(chunk[:0], tx, sum); err != nil {
				return fmt.Errorf("a chunk of the content %s is missing", hash)
			}
			whole.Write(chunk)
			size += len(chunk)
		}
		if hex.EncodeToString(whole.Sum(nil)) != string(hash) || int64(size) != m.size() {
			return fmt.Errorf("the content %s does not have that hash", hash)
		}
		return nil
	})
}

// verifyLog folds the log again, and compares that with the head and the tree that were stored beside it.
func (f *File) verifyLog(tx *bolt.Tx) error {
	var head Head
	var gap error
	present, stored := map[string]string{}, map[string]uint64{}
	err := scan(tx, 0, func(e event.Event, _ int) bool {
		if e.Seq != head.LastSeq+1 {
			gap = fmt.Errorf("event %d follows event %d", e.Seq, head.LastSeq)
		}
		head.apply(e)
		if change, ok := e.Data.(*event.FileChanged); ok && change.Deleted {
			delete(present, change.Path)
		} else if ok {
			present[change.Path], stored[change.Path] = change.Hash, e.Seq
		}
		return gap == nil
	})
	if err := errors.Join(err, gap); err != nil {
		return err
	}
	brief := func(h Head) []byte {
		used := []int{h.Usage.ModelCalls, h.Usage.InputTokens, h.Usage.OutputTokens}
		return text.JSON([]any{h.Owner, h.Agent, h.Title, h.Status, h.LastSeq, len(h.Requests), used})
	}
	if !bytes.Equal(brief(head), brief(f.head)) {
		return fmt.Errorf("the head, at event %d, does not agree with the log, which has %d", f.head.LastSeq, head.LastSeq)
	}
	tree := map[string]string{}
	err = tx.Bucket(filesBucket).ForEach(func(path, _ []byte) error {
		file, _, err := stat(tx, string(path))
		tree[string(path)] = file.Hash
		return err
	})
	if err != nil || !maps.Equal(tree, present) {
		return errors.Join(err, errors.New("the list of files does not agree with the log"))
	}
	for path, hash := range present {
		if !isStored(tx, hash) {
			return fmt.Errorf("the content of the file in event %d is missing", stored[path])
		}
	}
	return nil
}
