package document

import (
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// memberSet is the members of one document.
type memberSet struct {
	// deliver hands over a member under a name that has been reserved.
	deliver func(name string, content io.Reader) error

	limit    int
	isFolder map[string]bool // holds every name that is taken
	tried    map[string]int  // the last number given to a name, so that many alike stay linear
}

// newMemberSet takes at most limit members.
func newMemberSet(limit int, deliver func(name string, content io.Reader) error) *memberSet {
	return &memberSet{deliver: deliver, limit: limit, isFolder: map[string]bool{}, tried: map[string]int{}}
}

// admit refuses a number of members that is past the limit.
func (s *memberSet) admit(count int) error {
	if count > s.limit {
		return fault.New(fault.TooLarge, "This file holds %d files; the limit is %d. Nothing was unpacked. "+
			"Upload the ones that are needed.", count, s.limit)
	}
	return nil
}

// These leave room in a workspace's path for the folder that takes the members.
const maxSegment, maxMemberName = 200, 600

// name reserves a relative name that is as near to wanted as is safe.
func (s *memberSet) name(wanted string) string {
	parts := safeSegments(wanted)
	name := ""
	for i, part := range parts {
		name = s.reserve(path.Join(name, part), i < len(parts)-1)
	}
	return name
}

func (s *memberSet) reserve(wanted string, folder bool) string {
	ext := path.Ext(wanted)
	if folder || ext == path.Base(wanted) {
		ext = ""
	}
	key := fmt.Sprint(folder, wanted)
	for n := max(s.tried[key], 1); ; n++ {
		name := wanted
		if n > 1 {
			name = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(wanted, ext), n, ext)
		}
		if isFolder, taken := s.isFolder[name]; !taken || folder && isFolder {
			s.isFolder[name], s.tried[key] = folder, n
			return name
		}
	}
}

func safeSegments(name string) []string {
	// macOS writes accents apart from their letters, which nobody types.
	name = norm.NFC.String(strings.ToValidUTF8(name, "_"))
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '_'
		}
		return r
	}, name)
	var parts []string
	size := 0
	for i, part := range strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		part = strings.TrimSpace(part)
		if isDrive := i == 0 && len(part) == 2 && part[1] == ':'; isDrive || strings.Trim(part, ".") == "" {
			continue
		}
		if len(part) > maxSegment {
			part = text.Head(part, maxSegment-20) + text.Tail(part, 20)
		}
		parts, size = append(parts, part), size+len(part)+1
	}
	for size > maxMemberName {
		parts, size = parts[1:], size-len(parts[0])-1
	}
	if len(parts) == 0 {
		return []string{"unnamed"}
	}
	return parts
}
