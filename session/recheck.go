package session

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/logfile"
)

// maxRechecked bounds the Markdown that an import reads into memory. The citations of a larger file count as not checked.
const maxRechecked = 64 << 20

// recheckCitations replaces an archive's verdicts, which anybody may have written, by looking at the files as they were at each event.
func recheckCitations(checker *harness.CitationChecker, archive fs.FS) func(*logfile.File, event.Event) error {
	ctx := context.Background()
	// A rename, a restore or a rewind repeats a file's verdicts, which were reached on the files of its own time.
	delivered := map[string][]event.Citation{}
	return func(copied *logfile.File, e event.Event) (err error) {
		switch data := e.Data.(type) {
		case *event.AssistantMessage:
			if len(data.Citations) > 0 {
				data.Citations, err = checker.Check(ctx, copied, data.Text, data.Citations)
			}
		case *event.FileChanged:
			if len(data.Citations) == 0 {
				return nil
			}
			if earlier, ok := delivered[data.Hash]; ok && data.Call == "" {
				data.Citations = earlier
				return nil
			}
			markdown, err := archivedText(archive, data.Hash)
			if err != nil {
				return err
			}
			data.Citations, err = checker.Check(ctx, copied, markdown, data.Citations)
			delivered[data.Hash] = data.Citations
			return err
		}
		return err
	}
}

// archivedText is empty for content that was purged, or is too large.
func archivedText(archive fs.FS, hash string) (string, error) {
	content, err := archive.Open("contents/" + hash)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", unpacking(err)
	}
	defer content.Close()
	text, err := io.ReadAll(io.LimitReader(content, maxRechecked))
	if len(text) == maxRechecked {
		return "", nil
	}
	return string(text), unpacking(err)
}
