package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// node is the home of one server in a cluster. NATS is the authority, and the folder a cache that is emptied at start-up.
// The node that has last written to a log is its owner until it is gone. Others read their replicas, and send it their changes.
type node struct {
	store   *Store
	conn    *cluster.Conn
	mirror  *cluster.Mirror
	resumed atomic.Bool // it has all shared state, and does work
}

func (s *Store) join() (err error) {
	n := &node{store: s}
	if n.conn, err = cluster.Connect(s.config.NATS, cmp.Or(s.config.NATSReplicas, 3), s.config.Logger); err != nil {
		return err
	}
	s.home = n
	if n.mirror, err = n.conn.MirrorInto(s.db, n.entryChanged); err == nil {
		err = errors.Join(cluster.ServeChanges(n.conn, n.answer), n.conn.KeepLease(n.checkOwned))
	}
	if err != nil {
		n.conn.Close()
		return err
	}
	n.conn.Every(time.Hour, nil, n.evictUnused)
	s.config.Logger.Info("joined the cluster", "node", n.conn.Node)
	return nil
}

func (n *node) moveIn(id string, _ logfile.Head) error {
	file, err := logfile.Open(n.store.folder.Aside(id), logfile.Options{})
	if err != nil {
		return err
	}
	defer file.Close()
	return n.mirror.Publish(id, file)
}

func (n *node) list(id string, head logfile.Head, active bool) error {
	return n.mirror.ChangeEntry(id, func(old *cluster.Entry) *cluster.Entry {
		if old == nil || old.Position > head.Position { // it is deleted, or another node has it
			return old
		}
		return &cluster.Entry{Summary: head.Summary(id), Active: active, Node: n.conn.Node, Position: head.Position}
	})
}

// entryChanged follows what any node has done to the catalogue.
func (n *node) entryChanged(id string, e *cluster.Entry) {
	if e == nil {
		if _, missing := os.Stat(n.store.folder.Log(id)); missing == nil || n.store.isLive(id) {
			go n.forget(id)
		} else {
			go n.store.unindex(id) // its replica may have been evicted
		}
		return
	}
	if n.Leads(id) && e.Node != n.conn.Node { // it was overtaken just as its lease came back
		go func() {
			// If this fails, its next commit finds out too.
			_ = n.withReplica(id, func(r *replica, file *logfile.File) error { _, err := r.catchUp(file); return err })
			n.Poll(id)
		}()
	}
	if isLibrary(id) && n.resumed.Load() {
		n.store.keepIndexed(id)
	}
	n.Poll(id)
}

func (n *node) withReplica(id string, do func(*replica, *logfile.File) error) error {
	return n.store.withOpen(id, func(l *live, file *logfile.File) error { return do(l.keeper.(*replica), file) })
}

// answer tries a change that another node has forwarded.
func (n *node) answer(ctx context.Context, id string, c change) (again bool, err error) {
	err = n.withReplica(id, func(r *replica, file *logfile.File) (err error) {
		_, again, err = r.try(ctx, file, c)
		return err
	})
	return again || errors.Is(err, errClosed) || c.Read != nil && ctx.Err() != nil, err
}

// Leads implements cluster.Worker.
func (n *node) Leads(id string) bool {
	l := n.store.liveOf(id)
	return l != nil && l.leads.Load()
}

// Poll implements cluster.Worker.
func (n *node) Poll(id string) {
	if l := n.store.liveOf(id); l != nil {
		l.keeper.(*replica).poll()
	}
}

// Take implements cluster.Worker.
func (n *node) Take(id string) error {
	if n.store.draining.Load() {
		return nil
	}
	return n.store.carry(context.Background(), id, change{})
}

// checkOwned follows a lapse of the lease, in which others may have taken over.
func (n *node) checkOwned() error {
	for _, l := range n.store.lives() {
		if !l.leads.Load() {
			continue
		}
		if err := n.store.with(l.id, func(*live, *logfile.File) error { return nil }); errors.Is(err, cluster.ErrUnavailable) {
			return err
		}
	}
	return nil
}

// CopyFolder copies a data folder into the cluster of this Store, as [cluster.Mirror.CopyFolder] says.
func (s *Store) CopyFolder(from state.Folder, report func(file string, fault error)) (conversations int, err error) {
	n, isNode := s.home.(*node)
	if !isNode {
		return 0, errors.New("only a Store in a cluster can take in a data folder")
	}
	return n.mirror.CopyFolder(from, s.fileOptions(""), report)
}

func (n *node) copy(file *logfile.File, w io.Writer) error {
	path := n.store.folder.Aside(newID())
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

func (n *node) finishErasing(id string, mark uint64) error {
	if err := n.conn.Erase(id, mark); err != nil {
		return err
	}
	if err := n.mirror.ChangeEntry(id, func(*cluster.Entry) *cluster.Entry { return nil }); err != nil {
		return err
	}
	n.forget(id)
	return n.conn.Erase(id, 0)
}

// forget ends all that this node has of a conversation that is deleted.
func (n *node) forget(id string) {
	if l, err := n.store.enter(id); err == nil {
		defer l.addRefs(-1)
		_ = l.shut(state.ErrNoConversation) // nothing is left to save it to
		n.store.sandbox.Forget(id)
		n.store.unindex(id)
		_ = n.removeReplica(id) // there may be none
	}
}

func (n *node) removeReplica(id string) error {
	return errors.Join(index.Remove(n.store.folder.Index(id)), os.Remove(n.store.folder.Log(id)))
}

// evictUnused removes the replicas that have not changed for a day. A library's would take too long to fetch and index again.
func (n *node) evictUnused() {
	ids, _ := n.store.folder.LogIDs() // they can wait
	for _, id := range ids {
		if info, err := os.Stat(n.store.folder.Log(id)); err != nil || isLibrary(id) || time.Since(info.ModTime()) < 24*time.Hour {
			continue
		}
		if l, err := n.store.enter(id); err == nil {
			l.mu.Lock()
			if l.file == nil {
				_ = n.removeReplica(id) // the next round tries again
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

func (n *node) resume() {
	n.resumed.Store(true)
	n.mirror.Work(n, n.store.config.Limits.Jobs)
}

func (n *node) keeper(l *live) keeper { return &replica{live: l, node: n} }
func (n *node) waiting() int          { return n.mirror.JobsOf("") }
func (n *node) isShared() bool        { return true }
func (n *node) refresh() error        { return n.mirror.Refresh() }
func (n *node) ready() bool           { return n.conn.HasLease() && n.mirror.Current() }

// closeGrace bounds the wait for NATS of a node that is stopping. Others make up for what it has not stored.
const closeGrace = 3 * time.Second

func (n *node) close(shut func() error) error {
	defer n.conn.Close()
	defer time.AfterFunc(closeGrace, n.conn.Abort).Stop()
	return errors.Join(shut(), n.store.db.Ledger.Flush())
}
