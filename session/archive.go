package session

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

const (
	archiveFormat = 1
	maxEventBytes = 64 << 20
)

// Export writes the whole conversation as a ZIP that Import reads. During a run it writes nothing and refuses.
func (c *Conversation) Export(w io.Writer) error {
	if c.guest {
		return errReadOnly
	}
	return c.store.with(c.id, func(_ *live, file *logfile.File) error {
		head := file.Head()
		if head.Status != logfile.Idle {
			return fault.New(fault.Conflict, "A conversation can be exported only between runs. Let the run finish, or stop it.")
		}
		return writeArchive(zip.NewWriter(w), file, head)
	})
}

func writeArchive(archive *zip.Writer, file *logfile.File, head logfile.Head) error {
	described := fmt.Sprintf(`{"format":%d}`+"\n", archiveFormat)
	if err := state.AddToZip(archive, "manifest.json", head.Updated, strings.NewReader(described)); err != nil {
		return err
	}
	log, err := archive.CreateHeader(&zip.FileHeader{Name: "events.jsonl", Method: zip.Deflate, Modified: head.Updated})
	if err != nil {
		return err
	}
	lines, hashes := json.NewEncoder(log), map[string]bool{}
	for e, err := range file.Between(0, head.LastSeq) {
		if err == nil {
			err = lines.Encode(e)
		}
		if err != nil {
			return err
		}
		_, named := logfile.ContentsOf(e)
		for _, hash := range named {
			hashes[hash] = true
		}
	}
	for hash := range hashes {
		content, err := opener(file)(hash)
		if content != nil {
			err = state.AddToZip(archive, "contents/"+hash, head.Updated, content)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// Import makes a new conversation of owner's from what Export wrote. The archive, and its log once unpacked,
// may each be as large as a workspace.
func (s *Store) Import(owner string, upload io.Reader) (state.Summary, error) {
	limit := s.config.Limits.Workspace
	tooLarge := fault.New(fault.TooLarge, "The archive is over the limit of %s for one conversation.", humanize.IBytes(uint64(limit)))
	spool, err := os.CreateTemp(s.folder.Spool(), "import-")
	if err != nil {
		return state.Summary{}, state.ExplainDisk(err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, &limited{Reader: upload, room: limit, refusal: tooLarge})
	if err != nil {
		return state.Summary{}, state.ExplainDisk(err)
	}
	archive, err := zip.NewReader(spool, size)
	if err == nil {
		err = checkManifest(archive)
	}
	if _, shown := errors.AsType[*fault.Error](err); shown {
		return state.Summary{}, err
	} else if err != nil {
		return state.Summary{}, fault.New(fault.Invalid,
			"This is not a conversation's archive, or it is cut off. Choose the ZIP that exporting one gives.")
	}
	log, err := archive.Open("events.jsonl")
	if err != nil {
		return state.Summary{}, errDamaged
	}
	defer log.Close()
	open := func(hash string) (io.ReadCloser, error) {
		content, err := archive.Open("contents/" + hash)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return packed{content}, unpacking(err)
	}
	checker := s.sandbox.NewCitationChecker(s.folder.Spool())
	defer checker.Close()
	return s.copy(owner, event.ModelChosen{}, original{
		events: func(yield func(event.Event, error) bool) {
			lines := bufio.NewScanner(&limited{Reader: log, room: limit, refusal: tooLarge})
			lines.Buffer(nil, maxEventBytes)
			for seq := uint64(1); lines.Scan(); seq++ {
				var e event.Event
				var err error
				if e.UnmarshalJSON(lines.Bytes()) != nil || e.Seq != seq {
					err = fault.New(fault.Invalid, "Event %d of the archive is damaged, or is from a newer Werkbank.", seq)
				}
				if !yield(e, err) {
					return
				}
			}
			if err := lines.Err(); err != nil {
				yield(event.Event{}, unpacking(err))
			}
		},
		open:   open,
		revise: s.recheckCitations(checker, owner, open),
		closing: func(_ *logfile.File, lost []event.File) ([]event.Data, error) {
			if len(lost) > 0 {
				return nil, errDamaged
			}
			return nil, nil
		},
	})
}

func checkManifest(archive fs.FS) error {
	entry, err := archive.Open("manifest.json")
	if err != nil {
		return err
	}
	defer entry.Close()
	var m struct{ Format int }
	if err := json.NewDecoder(io.LimitReader(entry, 1<<20)).Decode(&m); err != nil || m.Format < 1 {
		return fs.ErrInvalid
	} else if m.Format > archiveFormat {
		return fault.New(fault.Invalid, "The archive has format %d, which a newer Werkbank wrote. Upgrade to import it.", m.Format)
	}
	return nil
}

// packed is an archive's entry, whose read errors are the archive's fault.
type packed struct{ io.ReadCloser }

func (p packed) Read(b []byte) (int, error) {
	n, err := p.ReadCloser.Read(b)
	return n, unpacking(err)
}

func unpacking(err error) error {
	if _, shown := errors.AsType[*fault.Error](err); err == nil || shown || errors.Is(err, io.EOF) {
		return err
	}
	return errDamaged
}

// maxRechecked bounds the Markdown that an import reads into memory. The citations of a larger file count as not checked.
const maxRechecked = 64 << 20

// recheckCitations replaces an archive's verdicts, which anybody may have written, by looking at the files as they were at each event.
func (s *Store) recheckCitations(checker *harness.CitationChecker, owner string, open openContent) func(*logfile.File, event.Event) error {
	ctx := context.Background()
	// A rename, a restore or a rewind repeats a file's verdicts, which were reached on the files of its own time.
	delivered := map[string][]event.Citation{}
	return func(copied *logfile.File, e event.Event) (err error) {
		switch data := e.Data.(type) {
		case *event.AssistantMessage:
			if len(data.Citations) > 0 {
				data.Citations, err = checker.Check(ctx, s.asCited(copied, owner, data.Citations), cite.Find(data.Text), data.Citations)
			}
		case *event.SubagentFinished:
			data.Citations = nil // its last message has them too
		case *event.ReviewChecked:
			data.Imported = true
		case *event.ReviewAnswered:
			claimed := data.Citations()
			verdicts, err := checker.Check(ctx, s.asCited(copied, owner, claimed), cite.LinksOf(claimed), claimed)
			if err == nil {
				review.Rejudge(data, verdicts)
			}
			return err
		case *event.FileChanged:
			if len(data.Citations) == 0 {
				return nil
			}
			if earlier, ok := delivered[data.Hash]; ok && data.Call == "" {
				data.Citations = earlier
				return nil
			}
			links := cite.LinksOf(data.Citations) // a table has them in words
			if extension := strings.ToLower(path.Ext(data.Path)); extension != ".xlsx" && extension != ".csv" {
				markdown, err := archivedText(open, data.Hash)
				if err != nil {
					return err
				}
				links = cite.Find(markdown)
			}
			data.Citations, err = checker.Check(ctx, s.asCited(copied, owner, data.Citations), links, data.Citations)
			delivered[data.Hash] = data.Citations
			return err
		}
		return err
	}
}

// archivedText is empty for content that was purged, or is too large.
func archivedText(open openContent, hash string) (string, error) {
	content, err := open(hash)
	if content == nil || err != nil {
		return "", err
	}
	defer content.Close()
	text, err := io.ReadAll(io.LimitReader(content, maxRechecked))
	if len(text) == maxRechecked {
		return "", nil
	}
	return string(text), err
}
