package session

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// Snapshot hands over a copy of each of the store's files, under its path in the data folder, while work goes on.
// Each is as it was after one commit, which is how a crash would leave it. The catalogue is left out.
// A conversation that cannot be read is passed over, and its id returned.
func (s *Store) Snapshot(add func(name string, content io.Reader) error) (unreadable []string, err error) {
	spool, err := os.CreateTemp(s.spool(), "snapshot-")
	if err != nil {
		return nil, state.ExplainDisk(err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	// A copy goes by way of the disk, since a slow reader must not hold a transaction open.
	take := func(write func(io.Writer) error) (io.Reader, error) {
		to := io.NewOffsetWriter(spool, 0)
		err := state.ExplainDisk(write(to))
		size, _ := to.Seek(0, io.SeekCurrent)
		return io.NewSectionReader(spool, 0, size), err
	}
	whole := func(name string, db *bolt.DB) error {
		content, err := take(func(w io.Writer) error { return state.CopyFile(db, w) })
		if err != nil {
			return err
		}
		return add(name, content)
	}
	// The ledger comes before the logs, which it can catch up with, and not the other way round.
	if err := s.ledger.Flush(); err != nil {
		return nil, err
	}
	if err := whole(ledgerFile, s.ledger.DB); err != nil {
		return nil, err
	}
	ids, err := s.stored()
	if err := errors.Join(err, s.catalogue.Each("", func(listed Summary) { ids = append(ids, listed.ID) })); err != nil {
		return nil, err
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		copyOf := func(w io.Writer) error {
			return s.with(id, func(_ *live, file *logfile.File) error { return s.home.copy(file, w) })
		}
		content, err := take(copyOf)
		for try := 0; try < 5 && hasCode(err, fault.NotFound) && !errors.Is(err, errNotFound); try++ { // a purge has come in between
			time.Sleep(100 * time.Millisecond)
			content, err = take(copyOf)
		}
		if errors.Is(err, state.ErrDamaged) {
			unreadable, err = append(unreadable, id), nil
		} else if err == nil {
			err = add("conversations/"+id+".db", content)
		}
		if err != nil && !errors.Is(err, errNotFound) {
			return nil, err
		}
	}
	return unreadable, errors.Join(whole(memoryFile, s.memory.DB), whole(recordsFile, s.records.DB))
}

// Check verifies a data folder that no process is using: each file's pages, each log, and each content's hash.
// It reports every file that has a fault, and then builds the catalogue anew. It changes nothing else.
func Check(dir string, report func(file string, fault error)) (conversations int, err error) {
	s := &Store{config: Config{Dir: dir}}
	if InUse(dir) {
		return 0, state.InUse(dir)
	}
	ids, err := s.stored()
	if err != nil {
		return 0, fmt.Errorf("%s is not a data folder: %w", dir, err)
	}
	for _, name := range []string{ledgerFile, memoryFile, recordsFile} {
		if fault := state.VerifyFile(filepath.Join(dir, name)); fault != nil && !errors.Is(fault, os.ErrNotExist) {
			report(name, fault)
		}
	}
	for _, id := range ids {
		if fault := logfile.Verify(s.path(id)); fault != nil {
			report("conversations/"+id+".db", fault)
		}
	}
	if s, err = open(Config{Dir: dir}, true); err != nil {
		return len(ids), err
	}
	return len(ids), s.Close()
}
