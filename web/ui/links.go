// Package ui owns what every view shares: addresses, element ids, icons, form fields and the document around a page.
package ui

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/werkbank/werkbank/harness/workspace"
)

// Links gives the addresses of one conversation, or of one library.
type Links struct {
	Base         string // the path prefix, "" or such as "/chat"
	Conversation string
	Library      string // if it is set, the addresses are this library's
	AgentsModel  string // the model that its agent names, if any
}

// Page is the conversation's page, or the library's.
func (l Links) Page() string {
	if l.Library != "" {
		return l.Base + "/libraries/" + url.PathEscape(l.Library)
	}
	return l.Base + "/c/" + url.PathEscape(l.Conversation)
}

// Output is the whole output of the call that event seq finished.
func (l Links) Output(seq uint64) string {
	return fmt.Sprintf("%s/output/%d", l.Page(), seq)
}

// Review is a review's table.
func (l Links) Review(name string) string { return l.Page() + "/reviews/" + url.PathEscape(name) }

// ReviewForm is where a review is changed or, without a name, started.
func (l Links) ReviewForm(name string) string {
	if name == "" {
		return l.Page() + "/review-form"
	}
	return l.Page() + "/review-form?review=" + url.QueryEscape(name)
}

// ReviewExport is the download of a review, as xlsx or evidence.
func (l Links) ReviewExport(name, format string) string {
	return l.Base + "/api/v1/conversations/" + url.PathEscape(l.Conversation) + "/reviews/" + url.PathEscape(name) + "?format=" + format
}

// ModelSettings is where an administrator edits a model, or adds it again.
func (l Links) ModelSettings(name string) string {
	return l.Base + "/setup?model=" + url.QueryEscape(name) + "#model-" + url.PathEscape(name)
}

// File is the download of a workspace path.
func (l Links) File(path string) string {
	holder := "/conversations/" + url.PathEscape(l.Conversation)
	if l.Library != "" {
		holder, path = "/libraries/"+url.PathEscape(l.Library), strings.TrimPrefix(path, workspace.LibraryFolder(l.Library))
	}
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return l.Base + "/api/v1" + holder + "/files/" + strings.Join(segments, "/")
}

// ID is the element id of a thing whose name a person or a model chose. It is safe in a selector, whatever the name.
func ID(kind, name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", kind, sum[:8])
}

// Picture is a PDF's page, counted from 1, or an image, for an <img>. The version must have been read.
func (l Links) Picture(hash string, page int) string {
	return fmt.Sprintf("%s/picture/%s?page=%d", l.Page(), url.PathEscape(hash), page)
}

// Drawing is a version of an SVG file, for an <img>.
func (l Links) Drawing(hash string) string {
	return l.Page() + "/drawing/" + url.PathEscape(hash)
}

// Frame is a version of an HTML deliverable, for a sandboxed <iframe>. The encoding may be empty.
func (l Links) Frame(hash, encoding string) string {
	return l.Page() + "/frame/" + url.PathEscape(hash) + "?encoding=" + url.QueryEscape(encoding)
}

// Version is the download of any version of a file. The link's download attribute names it.
func (l Links) Version(hash string) string {
	return l.Page() + "/version/" + url.PathEscape(hash)
}
