package workspace

import (
	"strings"

	"github.com/werkbank/werkbank/harness/event"
)

// Query is a ranked search for passages.
type Query struct {
	Words string // as a person would type them; never a syntax
	Path  string // a file, or a folder without its last slash; "/" is everything
	Limit int
}

// Found is the answer to a Query.
type Found struct {
	Hits []Hit `json:"hits"` // the best first
	// Pending counts the files within the query's path that cannot be found yet, and Unread those whose text is missing in whole or in part.
	Pending int `json:"pending"`
	Unread  int `json:"unread"`
	// Withheld counts the libraries that have gone since the run began, or that the person may no longer read.
	Withheld int `json:"-"`
}

// Hit is a passage of a file's present version.
type Hit struct {
	Path    string `json:"path"`
	Hash    string `json:"hash"`
	Line    int    `json:"line"`    // on which Text begins, as read_file counts
	Section string `json:"section"` // its page, sheet or slide, and its heading, as far as it has them
	Text    string `json:"text"`    // word for word
	// Similar are other files that have nearly the same passage, with the same figures.
	Similar []string `json:"similar,omitempty"`
	// Marks are the starts and ends, in bytes of Text, of the words that were looked for.
	Marks   [][2]int      `json:"-"`
	Passage event.Passage `json:"-"`
}

// Place returns the Path of a Query for a name, which may spell a file's accents in another way.
func Place(w Workspace, name string) (string, error) {
	clean, err := Clean(name)
	if err != nil || clean == "/" || IsStandardFolder(clean) {
		return clean, err
	}
	file, _, err := Lookup(w, clean)
	return file.Path, err
}

// Within reports whether a path is a file, or lies in a folder.
func Within(path, place string) bool {
	return path == place || strings.HasPrefix(path, strings.TrimSuffix(place, "/")+"/")
}
