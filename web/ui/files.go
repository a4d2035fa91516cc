package ui

import (
	"fmt"
	"net/url"
)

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
