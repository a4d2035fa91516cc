package office

import (
	"iter"
	"strconv"
)

// Node is an XML element. Names carry the customary prefix of their namespace ("w:p"), whichever the file
// chose. A nil Node is empty, so lookups can be chained.
type Node struct {
	Name     string
	Text     string // of an element without children
	Children []*Node

	attrs []attribute
}

type attribute struct{ name, value string }

// Attr is an attribute's value, by its name without a prefix. Only relationship ids keep theirs ("r:id").
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.name == name {
				return a.value
			}
		}
	}
	return ""
}

// Val is the val attribute of the child at a path.
func (n *Node) Val(path ...string) string { return n.Child(path...).Attr("val") }

// On reports whether a switch such as <w:strike/> is there and not turned off.
func (n *Node) On() bool { return n != nil && (n.Attr("val") == "" || True(n.Attr("val"))) }

// True reads a boolean attribute.
func True(value string) bool { return value == "1" || value == "true" || value == "on" }

// Int reads a whole number, or returns otherwise.
func Int(value string, otherwise int) int {
	if value == "" {
		return otherwise
	}
	if n, err := strconv.ParseInt(value, 10, 32); err == nil {
		return int(n)
	}
	return otherwise
}

// Content is the element's Text.
func (n *Node) Content() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Child follows a path of names, taking the first match of each.
func (n *Node) Child(path ...string) *Node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, c := range n.Children {
		if c.Name == path[0] {
			return c.Child(path[1:]...)
		}
	}
	return nil
}

// All yields the children with a name, or every child for "".
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, c := range n.Children {
			if (name == "" || c.Name == name) && !yield(c) {
				return
			}
		}
	}
}

// Index has the children with a name, by the value of one of their attributes.
func (n *Node) Index(name, attribute string) map[string]*Node {
	index := map[string]*Node{}
	for c := range n.All(name) {
		index[c.Attr(attribute)] = c
	}
	return index
}

// Find is the first descendant with a name.
func (n *Node) Find(name string) *Node {
	for c := range n.All("") {
		if c.Name == name {
			return c
		}
		if found := c.Find(name); found != nil {
			return found
		}
	}
	return nil
}
