package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// node is the home of one server in a cluster. NATS is the authority, and the folder a cache that is emptied at start-up.
// The node that has last written to a log is its owner until it is gone. Others read their replicas, and send it their changes.
type node struct {
	store *Store
	conn  *cluster.Conn
	state *cluster.State
	work  chan struct{} // signals that a job may be taken

	mu     sync.Mutex
	active map[string]entry
}

// cacheFolder is within the data folder, so that a single server's data there is left alone.
const cacheFolder = "cluster-cache"

func emptyCache(dir string) (string, error) {
	cache := filepath.Join(dir, cacheFolder)
	if InUse(dir) {
		return "", state.InUse(dir)
	}
	return cache, os.RemoveAll(cache)
}

func (s *Store) join() (err error) {
	n := &node{store: s, work: make(chan struct{}, 1), active: map[string]entry{}}
	if n.conn, err = cluster.Connect(s.config.NATS, cmp.Or(s.config.NATSReplicas, 3), s.config.Logger); err != nil {
		return err
	}
	s.home = n
	if err = n.mirror(); err == nil {
		err = errors.Join(n.conn.Serve(n.answer), n.conn.Hold(n.checkOwned))
	}
	if err != nil {
		n.conn.Close()
		return err
	}
	n.conn.Every(time.Hour, nil, n.evictUnused)
	s.config.Logger.Info("joined the cluster", "node", n.conn.Node)
	return nil
}

// moveIn lists a conversation last, so one that is cut off is never seen. A running one is left for any node to take.
func (n *node) moveIn(id string, head logfile.Head) error {
	file, err := logfile.Open(n.store.aside(id), logfile.Options{})
	if err != nil {
		return err
	}
	defer file.Close()
	return n.publish(id, file, isActive(head))
}

func (n *node) publish(id string, file *logfile.File, active bool) error {
	var position uint64
	sent := map[string]bool{}
	err := file.Commits(func(commit *logfile.Commit) error {
		for hash, size := range commit.Contents {
			if sent[hash] {
				continue
			}
			content, err := file.Open(hash)
			if err == nil {
				sent[hash], err = true, n.conn.PutContent(id, hash, &seeking{content: content}, size)
			}
			if err != nil {
				return err
			}
		}
		raw, err := commit.Encode()
		if err == nil {
			position, err = n.conn.Append(id, position, "", raw)
		}
		return err
	})
	if err != nil {
		return errors.Join(err, n.conn.Erase(id, 0))
	}
	return n.changeEntry(id, func(old *entry) *entry {
		return cmp.Or(old, &entry{Summary: summarise(id, file.Head()), Active: active, Position: position})
	})
}

// seeking lets several goroutines read one content.
type seeking struct {
	mu      sync.Mutex
	content io.ReadSeeker
}

func (s *seeking) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.content.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.ReadFull(s.content, p)
}

func (n *node) open(l *live, options logfile.Options) (*logfile.File, error) {
	path := n.store.path(l.id)
	if _, listed, err := n.store.catalogue.Get(l.id); !listed {
		return nil, cmp.Or(err, errNotFound)
	}
	options.Origin = origin{n, l}
	file, err := logfile.Open(path, options)
	if err != nil { // there is none, or it is damaged
		_ = os.Remove(path)
		if _, err = logfile.Create(path); err == nil {
			file, err = logfile.Open(path, options)
		}
	}
	return file, err
}

func (n *node) copy(file *logfile.File, w io.Writer) error {
	path := n.store.aside(newID())
	defer os.Remove(path)
	if err := file.Materialise(path); err != nil {
		return err
	}
	whole, err := os.Open(path)
	if err != nil {
		return err
	}
	defer whole.Close()
	_, err = io.Copy(w, whole)
	return err
}

func (n *node) delete(l *live) error {
	if err := n.store.carry(context.Background(), l.id, change{Delete: true}); err != nil {
		return err
	}
	n.forget(l.id) // if another node was the owner, its news of the deletion may still be on the way
	return nil
}

// erase is the owner's part of a deletion. If it is cut off after the mark, the next use finishes it.
func (n *node) erase(l *live, file *logfile.File) error {
	l.replica.mu.Lock()
	_ = l.stopWriting() // what could not be saved is about to be deleted
	file.Resign()
	err := n.store.ledger.Flush()
	var mark uint64
	if err == nil {
		mark, err = n.conn.MarkDeleted(l.id, file.Head().Position)
	}
	l.replica.mu.Unlock()
	if err != nil {
		return err
	}
	return n.finishErasing(l.id, mark)
}

func (n *node) finishErasing(id string, mark uint64) error {
	if err := n.conn.Erase(id, mark); err != nil {
		return err
	}
	if err := n.changeEntry(id, func(*entry) *entry { return nil }); err != nil {
		return err
	}
	n.forget(id)
	return n.conn.Erase(id, 0)
}

// forget ends all that this node has of a conversation that is deleted.
func (n *node) forget(id string) {
	if l, err := n.store.enter(id); err == nil {
		defer l.addRefs(-1)
		_ = l.shut(errNotFound) // nothing is left to save it to
		n.store.sandbox.Forget(id)
		_ = os.Remove(n.store.path(id)) // there may be none
	}
}

// evictUnused removes the replicas that have not changed for a day.
func (n *node) evictUnused() {
	ids, _ := n.store.stored() // they can wait
	for _, id := range ids {
		if info, err := os.Stat(n.store.path(id)); err != nil || time.Since(info.ModTime()) < 24*time.Hour {
			continue
		}
		if l, err := n.store.enter(id); err == nil {
			l.mu.Lock()
			if l.file == nil {
				_ = os.Remove(n.store.path(id)) // the next round tries again
			}
			l.mu.Unlock()
			l.addRefs(-1)
		}
	}
}

func (n *node) lock(name string) (func(), error) {
	release, err := n.conn.Lock(name)
	if err != nil {
		return nil, err
	}
	if err := n.refresh(); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (n *node) refresh() error { return n.state.Refresh() }
func (n *node) ready() bool    { return n.conn.Holds() && n.state.Current() }

// closeGrace bounds the wait for NATS of a node that is stopping. Others make up for what it has not stored.
const closeGrace = 3 * time.Second

func (n *node) close(shut func() error) error {
	defer n.conn.Close()
	defer time.AfterFunc(closeGrace, n.conn.Abort).Stop()
	return errors.Join(shut(), n.store.ledger.Flush())
}
