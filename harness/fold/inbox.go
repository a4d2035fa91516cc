package fold

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// inbox is what has come for a thread since its last request. It may come at any time, but it enters
// the context only between steps, and as one message: some chat templates refuse two user messages in a row.
type inbox []note

type note struct {
	seq  uint64
	kind kind
	text string
	path string // of the file that it is news of
}

// kind sorts notes, and orders them within their message.
type kind int

const (
	summarised kind = iota // all that went before
	changed                // news of a file, which waits for a message instead of asking for a reply
	advised                // from the harness, about the last reply
	said                   // from a person, or from the agent that delegated
	dated                  // today's date, which asks for no reply either
)

// maxChanges bounds the bytes that a folder of uploads adds to a request.
const maxChanges = 4000

func (in *inbox) add(seq uint64, k kind, text string) {
	*in = append(*in, note{seq: seq, kind: k, text: text})
}

func (in *inbox) addNews(seq uint64, path, text string) {
	*in = append(*in, note{seq, changed, text, path})
}

func (in *inbox) addMessage(seq uint64, message *event.UserMessage) {
	words := message.Text
	if len(message.Files) > 0 {
		words = strings.TrimSpace(words + "\n\n[Attached: " + strings.Join(text.Within(message.Files, maxChanges), ", ") + "]")
	}
	in.add(seq, said, words)
}

func (in *inbox) addChange(seq uint64, change *event.FileChanged) {
	switch {
	case change.Deleted:
		in.add(seq, changed, "The user deleted "+change.Path)
	case change.From != "":
		in.drop(func(n note) bool { return n.seq == seq-1 && n.kind == changed }) // the removal that is its other half
		for i := range *in {
			if (*in)[i].path == change.From {
				(*in)[i].path = change.Path
			}
		}
		in.addNews(seq, change.Path, "The user renamed "+change.From+" to "+change.Path)
	case change.Restored:
		in.addNews(seq, change.Path, "The user restored "+workspace.Describe(change.File))
	default:
		in.addNews(seq, change.Path, "The user uploaded "+workspace.Describe(change.File))
	}
}

// addReading passes on what a person is told of a document too.
func (in *inbox) addReading(seq uint64, reading *event.FileRead) {
	news := slices.Clone(reading.Notes)
	if reading.Error != "" {
		news = append(news, reading.Error)
	}
	if reading.Folder != "" {
		news = append(news, "Its files are in "+reading.Folder+".")
	}
	if len(news) > 0 && reading.Call == "" && len(reading.Pending) == 0 {
		in.addNews(seq, reading.Path, reading.Path+": "+text.Head(strings.Join(news, " "), 500))
	}
}

func (in *inbox) dropNews(paths []string) {
	in.drop(func(n note) bool { return slices.Contains(paths, n.path) })
}

func (in *inbox) needsReply() bool {
	return slices.ContainsFunc(*in, func(n note) bool { return n.kind != changed && n.kind != dated })
}

func (in *inbox) drop(which func(note) bool) { *in = slices.DeleteFunc(slices.Clone(*in), which) }

func (in *inbox) dropAdvice() { in.drop(func(n note) bool { return n.kind == advised }) }

func (in *inbox) setDate(seq uint64, text string) {
	in.drop(func(n note) bool { return n.kind == dated })
	in.add(seq, dated, text)
}

// replace puts one text in the place of the news up to seq.
func (in *inbox) replace(seq uint64, text string) {
	in.drop(func(n note) bool { return n.seq <= seq && n.kind != summarised && n.kind != dated })
	*in = slices.Insert(*in, 0, note{seq: seq, kind: said, text: text})
}

func (in *inbox) summarise(text string) {
	*in = slices.Insert(*in, 0, note{kind: summarised, text: text})
}

// take removes and returns the notes up to seq.
func (in *inbox) take(seq uint64) *inbox {
	n := 0
	for n < len(*in) && (*in)[n].seq <= seq {
		n++
	}
	taken := (*in)[:n]
	*in = (*in)[n:]
	return &taken
}

func (in *inbox) texts(k kind) (texts []string) {
	for _, n := range *in {
		if n.kind == k {
			texts = append(texts, n.text)
		}
	}
	return texts
}

// news joins the notes, but for a summary and the date.
func (in *inbox) news() string {
	var parts []string
	if changes := in.texts(changed); len(changes) > 0 {
		parts = append(parts, "["+strings.Join(text.Within(changes, maxChanges), "\n")+"]")
	}
	return strings.Join(slices.Concat(parts, in.texts(advised), in.texts(said)), "\n\n")
}

// message joins all notes. It is nil if there are none.
func (in *inbox) message() *model.Message {
	if len(*in) == 0 {
		return nil
	}
	parts := in.texts(summarised)
	if news := in.news(); news != "" {
		parts = append(parts, news)
	}
	parts = append(parts, in.texts(dated)...)
	return &model.Message{Role: model.User, Text: strings.Join(parts, "\n\n")}
}
