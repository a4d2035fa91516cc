package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

type fileList struct {
	Files []event.File `json:"files"`
}

func listFiles(r *call, _ none) (fileList, error) {
	files, err := r.files.Files()
	return fileList{orEmpty(files)}, err
}

// download never lets a browser show or run a file: a model may have written it, and it would have our origin.
func download(r *call) (err error) {
	if r.conversation != nil { // a reply may link to a library's file
		if r.files, _, err = r.conversation.WorkspaceOf(r.file.Path, ""); err != nil {
			return err
		}
	}
	file, content, err := r.files.OpenFile(r.file.Path)
	if err != nil {
		return err
	}
	defer content.Close()
	if !r.URL.Query().Has("format") {
		serveAttachment(r, path.Base(file.Path), file.Hash, content)
		return nil
	}
	if format := r.URL.Query().Get("format"); format != "docx" {
		return fault.New(fault.Invalid, "The parameter format is %.40q. Give docx, or leave it out for the file as it is.", format)
	}
	versions, err := r.files.Versions(file.Path)
	if err != nil {
		return err
	}
	var checked []event.Citation
	if version := session.VersionOf(versions, file.Hash); version != nil {
		checked = version.Citations
	}
	docx, err := r.files.Docx(r.Context(), file, content, checked)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)) + ".docx"
	serveAttachment(r, name, fmt.Sprintf("%x", sha256.Sum256(docx)), bytes.NewReader(docx))
	return nil
}

func serveAttachment(r *call, name, hash string, content io.ReadSeeker) {
	asDownload(r.w, name)
	r.w.Header().Set("ETag", `"`+hash+`"`)
	http.ServeContent(r.w, r.Request, "", time.Time{}, content)
}

func asDownload(w http.ResponseWriter, name string) {
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", attachment(name))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
}

// attachment keeps Unicode, but not the characters that can disguise a name's extension or lead into a folder.
func attachment(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '\\' || r == '/' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, name)
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

func deleteFile(r *call, _ none) (none, error) {
	purge, err := r.flag("purge")
	if err != nil {
		return none{}, err
	}
	unpacked, err := r.flag("unpacked")
	if err != nil {
		return none{}, err
	}
	if !purge {
		present, err := r.presentPath()
		if err != nil {
			return none{}, err
		}
		return none{}, r.files.DeleteFile(present)
	}
	return none{}, r.files.PurgeFile(r.file, unpacked)
}

// flag is strict, since a typing error must not pass for a purge.
func (r *call) flag(name string) (bool, error) {
	value := r.URL.Query().Get(name)
	if r.URL.Query().Has(name) && value != "true" && value != "false" {
		return false, fault.New(fault.Invalid, "The parameter %s is %.40q. Give true or false.", name, value)
	}
	return value == "true", nil
}

// meantFile is the one with the ID in ?file, or else the one at the request's path.
func meantFile(r *http.Request) (workspace.VersionRef, error) {
	ref := workspace.VersionRef{Path: "/" + r.PathValue("path")}
	if !r.URL.Query().Has("file") {
		return ref, nil
	}
	given := r.URL.Query().Get("file")
	id, err := strconv.ParseUint(given, 10, 64)
	if err != nil || id == 0 {
		return ref, fault.New(fault.Invalid, "The parameter file is %.40q. Give a version's field file.", given)
	}
	ref.ID = id
	return ref, nil
}

// presentPath is where the workspace has the file that a request means.
func (r *call) presentPath() (string, error) {
	if r.file.ID == 0 {
		return r.file.Path, nil
	}
	history, err := r.files.History(r.file)
	if err == nil && !history.Present {
		err = fault.New(fault.NotFound, "That file is no longer in the workspace.")
	}
	return history.Path, err
}

const lingerTime = 3 * time.Second

func (c Config) upload(r *call, _ none) (event.File, error) {
	if r.ContentLength > c.MaxUpload {
		return event.File{}, fault.New(fault.TooLarge,
			"An upload may be %s, and this one is larger. Split the file, or raise --max-upload.", humanize.IBytes(uint64(c.MaxUpload)))
	}
	file, err := r.files.PutFile(r.file.Path, r.Body, cmp.Or(r.URL.Query().Get("encoding"), charsetOf(r.Header.Get("Content-Type"))))
	return r.outer(file), err
}

// charsetOf is empty for a type that cannot be read, and for the names by which file(1) says that there is none.
func charsetOf(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if charset := parameters["charset"]; charset != "binary" && charset != "unknown-8bit" {
		return charset
	}
	return ""
}

// refuseUpload answers at once, and then reads on for a moment. Many clients send the whole
// body before they look for an answer, and would otherwise see only a broken connection.
func refuseUpload(w http.ResponseWriter, r *http.Request, err error) {
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex() // without it, the reading below merely ends early
	w.Header().Set("Connection", "close")
	route.WriteProblem(w, r, err)
	if control.Flush() != nil {
		return
	}
	for end := time.Now().Add(lingerTime); time.Now().Before(end); {
		if _, err := io.CopyN(io.Discard, r.Body, 32<<10); err != nil {
			return
		}
	}
}
