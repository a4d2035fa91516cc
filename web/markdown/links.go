package markdown

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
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
	if LeadsOffSite(address) {
		return address
	}
	return ""
}

// LeadsOffSite reports whether an address is that of a web page or a mailbox elsewhere.
func LeadsOffSite(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "mailto" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "")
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

// spacedLink is a link to a workspace path with a space in it, which CommonMark does not take for one. Models write them all the same.
var spacedLink = regexp.MustCompile(`^\[([^\[\]\n]+)\]\((/[^\s()<>"]*(?:\([^()\n]*\)[^\s()<>"]*)* (?:[^()<>"\n]|\([^()\n]*\))*)\)`)

type spacedLinkParser struct{}

func (spacedLinkParser) Trigger() []byte { return []byte{'['} }

func (spacedLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	found := spacedLink.FindSubmatchIndex(line)
	if found == nil {
		return nil
	}
	link := ast.NewLink()
	link.Destination = line[found[4]:found[5]]
	if last := line[found[5]-1]; last == ' ' || last == '\'' { // that is padding or a title, which CommonMark knows
		return nil
	}
	link.AppendChild(link, ast.NewTextSegment(text.NewSegment(at.Start+found[2], at.Start+found[3])))
	block.Advance(found[1])
	return link
}
