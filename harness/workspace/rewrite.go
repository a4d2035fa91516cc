package workspace

import (
	"bytes"
	"cmp"
	"io"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// RewriteText stages the version of file whose text is after in place of before, in the same encoding and
// with the same byte order mark. It refuses if that would change bytes that the change of text does not.
func RewriteText(w Workspace, file event.File, before, after string) (event.File, error) {
	content, err := w.Open(file.Hash)
	if err != nil {
		return file, err
	}
	raw, err := io.ReadAll(content)
	if err != nil {
		return file, err
	}
	codec := text.EncodingOf(raw, file.Encoding)
	name := cmp.Or(file.Encoding, "its encoding")
	if same, err := codec.NewEncoder().String(before); err != nil || same != string(raw) {
		return file, fault.New(fault.Invalid, "%s holds bytes that are not valid in %s, and a change would destroy them. "+
			"Name the right encoding with read_file, or write a new file.", file.Path, name)
	}
	encoded, err := codec.NewEncoder().Bytes([]byte(after))
	if err != nil {
		return file, fault.New(fault.Invalid, "The new text has a character that %s, the encoding of %s, cannot hold. "+
			"Leave it out, or write a new file, which will be UTF-8.", name, file.Path)
	}
	next, err := Stage(w, file.Path, bytes.NewReader(encoded))
	next.Encoding = file.Encoding
	return next, err
}
