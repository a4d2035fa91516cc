package markdown

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// rewriteLinks leaves only links that lead off the site or to a workspace file. An image becomes such a link,
// because fetching one unasked would let a document tell the model to carry data away in its address.
func rewriteLinks(parent ast.Node, fileURL FileURL) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		rewriteLinks(node, fileURL)
		switch n := node.(type) {
		case *ast.Link:
			relink(n, destination(n.Destination, fileURL), n.Title)
		case *ast.Image:
			if !n.HasChildren() {
				n.AppendChild(n, ast.NewString(n.Destination))
			}
			relink(n, destination(n.Destination, fileURL), n.Title)
		}
		node = next
	}
}

// relink puts a link to href in the place of node, or only node's text if href is empty.
func relink(node ast.Node, href string, title []byte) {
	parent := node.Parent()
	if href == "" {
		for node.HasChildren() {
			parent.InsertBefore(parent, node, node.FirstChild())
		}
		parent.RemoveChild(parent, node)
		return
	}
	link := ast.NewLink()
	link.Destination, link.Title = []byte(href), title
	for node.HasChildren() {
		link.AppendChild(link, node.FirstChild())
	}
	parent.ReplaceChild(parent, node, link)
}

func destination(written []byte, fileURL FileURL) string {
	address := string(written)
	if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") {
		return fileURL(workspacePath(address))
	}
	u, err := url.Parse(address)
	if err == nil && (u.Scheme == "mailto" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "") {
		return address
	}
	return ""
}

// afterName is a fragment or a query that follows a file's extension. Anywhere else, # and ? are a part of the name.
var afterName = regexp.MustCompile(`(\.[[:alpha:]][[:alnum:]]*)[#?][^/]*$`)

// workspacePath reads a path that may be written as it is or as a URL.
func workspacePath(address string) string {
	address = afterName.ReplaceAllString(address, "$1")
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	return path.Clean(address)
}
