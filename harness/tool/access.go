package tool

import (
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/workspace"
)

// Access is the part of the workspace that a call touches. The zero value touches nothing.
type Access struct {
	prefix string // a path, with a slash at its end
	writes bool
	aloof  bool // later calls do not wait for it
}

// Reads is the Access of a call that looks at a file, or at all that a folder holds.
func Reads(name string) Access {
	return Access{prefix: strings.TrimSuffix(workspace.Fold(path.Clean("/"+name)), "/") + "/"}
}

// Writes is the Access of a call that changes a file, or anything in a folder.
func Writes(name string) Access { return Access{prefix: Reads(name).prefix, writes: true} }

// AfterWrites is the Access of a long call that should see the changes asked for before it, but holds up nothing.
func AfterWrites() Access { return Access{prefix: "/", aloof: true} }

// Precedes reports whether a later call must wait for this one.
func (a Access) Precedes(later Access) bool {
	return (a.writes || later.writes) && !a.aloof && a.prefix != "" && later.prefix != "" &&
		(strings.HasPrefix(a.prefix, later.prefix) || strings.HasPrefix(later.prefix, a.prefix))
}

// Covers reports whether every call that must wait for b must also wait for this one.
func (a Access) Covers(b Access) bool { return a.writes && strings.HasPrefix(b.prefix, a.prefix) }

// Brief reports whether the call ends soon by itself. One that declares no files may wait for anything.
func (a Access) Brief() bool { return a.prefix != "" && !a.aloof }
