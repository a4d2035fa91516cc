package workspace

import "strings"

// IsUpload reports whether a path is where people's own files go.
func IsUpload(path string) bool { return strings.HasPrefix(path, "/uploads/") }

// ChangedUpload is what a tool adds to its result when it has written over a file there.
const ChangedUpload = "This changes a file in /uploads/, where the person's own files are. " +
	"Tell them so, and that they can restore the earlier content under Versions."
