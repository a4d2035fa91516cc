package session

import (
	"math"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// PurgeFile destroys every version of one file, present or deleted, and blanks what tools have read from it.
// Without an ID, that is the file at the path, or else the last that was deleted there.
// With unpacked, the files that came out of it go too. What people and the model wrote about it stays.
func (c *Conversation) PurgeFile(ref workspace.VersionRef, unpacked bool) error {
	return c.write(change{Purge: &purge{ref, unpacked}})
}

type purge struct {
	File     workspace.VersionRef `json:"file"`
	Unpacked bool                 `json:"unpacked,omitempty"`
}

func (p purge) apply(file *logfile.File, runner *loop.Runner, actor string) error {
	stored, _, err := workspace.Lookup(file, p.File.Path)
	if err != nil {
		return err
	}
	if err := file.Flush(); err != nil {
		return err
	}
	p.File.Path = stored.Path
	unfinished := file.Head().Purging
	var doomed []workspace.FileHistory
	if err := file.Index(func(index *workspace.History) { doomed = p.choose(index, unfinished) }); err != nil {
		return err
	}
	if len(doomed) > 0 {
		err = runner.Purge(actor, doomed)
	} else if !unfinished {
		err = noSuchFile(stored.Path)
	}
	if err != nil {
		return err
	}
	if err = file.Tidy(); fault.Is(err, fault.NoSpace) {
		return fault.New(fault.NoSpace, "The file is deleted, but its content is not yet destroyed: "+
			"the server's disk is too full to rewrite the conversation. Free some space and purge again.")
	}
	return err
}

func (p purge) choose(index *workspace.History, unfinished bool) (doomed []workspace.FileHistory) {
	target := named(p.File)(index)
	if target == nil || target.Purged {
		return nil
	}
	// Repeating a purge that failed halfway must not reach an earlier file of that name.
	last := index.Find(workspace.VersionRef{Path: target.Path, Seq: math.MaxUint64})
	if unfinished && p.File.ID == 0 && last.Purged {
		return nil
	}
	doomed = append(doomed, *target)
	if p.Unpacked {
		for _, member := range target.Unpacked() {
			doomed = append(doomed, *member)
		}
	}
	return doomed
}
