package api

import (
	"archive/zip"
	"io"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

func listVersions(r *call, _ none) (_ eventList, err error) {
	var history logfile.History
	if r.file.ID != 0 {
		history, err = r.files.History(r.file)
	} else {
		history.Versions, err = r.files.Versions(r.file.Path)
	}
	for _, e := range history.Versions {
		version := e.Data.(*event.FileChanged)
		version.File = r.outer(version.File)
	}
	return eventList{orEmpty(history.Versions)}, err
}

func downloadContent(r *call) error {
	open := r.files.OpenContent
	if r.conversation != nil {
		open = r.conversation.OpenContent // it knows the versions that it has cited from libraries too
	}
	content, err := open(r.PathValue("hash"))
	if err != nil {
		return err
	}
	defer content.Close()
	serveAttachment(r, r.PathValue("hash"), r.PathValue("hash"), content)
	return nil
}

type fileChange struct {
	Path string `json:"path,omitempty"`
	Hash string `json:"hash,omitempty"`
}

func changeFile(r *call, body fileChange) (none, error) {
	switch {
	case (body.Path == "") == (body.Hash == ""):
		return none{}, fault.New(fault.Invalid, `Send either {"path": "…"} to rename the file or {"hash": "…"} to restore a version.`)
	case body.Path != "":
		present, err := r.presentPath()
		if err != nil {
			return none{}, err
		}
		return none{}, r.files.MoveFile(present, body.Path)
	}
	r.file.Hash = body.Hash
	return none{}, r.files.RestoreVersion(r.file)
}

func downloadAll(r *call) error {
	files, err := r.conversation.Files()
	if err != nil {
		return err
	}
	return sendZip(r, ".zip", func(out io.Writer) error {
		archive := zip.NewWriter(out)
		for _, file := range files {
			if err := pack(archive, r.conversation, file); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}

func pack(archive *zip.Writer, conversation *session.Conversation, file event.File) error {
	content, err := conversation.OpenContent(file.Hash)
	if err != nil {
		return err
	}
	defer content.Close()
	return state.AddToZip(archive, file.Path[1:], time.Now(), content)
}
