package session

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// searchedPerPage bounds the time of one request, which has to read the logs that have changed since the last search.
// The index is not kept up as they change: that would cost every run a commit.
const (
	searchedPerPage = 2000
	batchSize       = 100
)

// messagesIndex names the index of all conversations' messages. No log has such an id.
const messagesIndex = "messages"

func searchable(text string) string {
	return cases.Fold().String(norm.NFC.String(strings.Join(strings.Fields(text), " ")))
}

var (
	term     = regexp.MustCompile(`["“„]([^"“”„]+)["“”]|[^\s\p{Z}]+`)
	emphasis = regexp.MustCompile(`(^|[^\d*])\*\*([^*\n]+)\*\*`) // after a digit, it is a power
)

func withoutEmphasis(markdown string) string { return emphasis.ReplaceAllString(markdown, "$1$2") }

// SearchTerms are what a search has to find, each anywhere: its words, and its phrases in quotation marks.
func SearchTerms(query string) (terms []string) {
	for _, found := range term.FindAllStringSubmatch(withoutEmphasis(query), -1) {
		words := strings.Fields(found[1])
		if len(words) == 0 {
			words = strings.Fields(found[0])
		}
		terms = append(terms, strings.Join(words, " "))
	}
	return terms
}

// lacking returns the terms that a searchable text does not hold.
func lacking(text string, terms []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return strings.Contains(text, term) })
}

// search finds the conversations in which the title and one message hold all terms between them.
func (s *Store) search(query state.ListQuery) (state.ListPage, error) {
	found, wanted := state.ListPage{Conversations: []state.Summary{}, Next: query.Cursor}, SearchTerms(searchable(query.Text))
	for searched := 0; searched == 0 || found.Next != "" && searched < searchedPerPage; searched += batchSize {
		next := state.ListQuery{Owner: query.Owner, Jobs: query.Jobs, Shared: query.Shared, Cursor: found.Next, Limit: batchSize}
		batch, err := s.list(next)
		if err != nil {
			return state.ListPage{}, err
		}
		holding := s.holding(batch.Conversations, wanted)
		for _, summary := range batch.Conversations {
			if len(found.Conversations) == query.PageSize() {
				found.Next = summary.Cursor()
				return found, nil
			}
			if rest := lacking(searchable(summary.Title), wanted); len(rest) > 0 {
				if holding[summary.ID] {
					summary.Match = s.searchMessages(summary.ID, rest, strings.Join(wanted, " "))
				}
				if summary.Match == nil {
					continue
				}
			}
			found.Conversations = append(found.Conversations, summary)
		}
		found.Next = batch.Next
	}
	return found, nil
}

// holding asks the index which conversations have a message with the terms that their titles lack.
func (s *Store) holding(all []state.Summary, wanted []string) map[string]bool {
	var questions []index.Question
	for _, summary := range all {
		rest := lacking(searchable(summary.Title), wanted)
		if len(rest) == 0 {
			continue
		}
		// The catalogue lags behind a log that is being written to.
		if l := s.liveOf(summary.ID); l != nil && l.leads.Load() || summary.Status == logfile.Running {
			if now, err := s.summary(summary.ID); err == nil {
				summary = now
			}
		}
		at := index.StampOf(summary.LastSeq, summary.Updated)
		questions = append(questions, index.Question{Conversation: summary.ID, At: at, Terms: rest})
	}
	holding, err := s.messages.Holding(questions, s.searchableMessages)
	if err != nil {
		s.config.Logger.Warn("the search of conversations has met a fault", "error", err)
	}
	return holding
}

func (s *Store) searchableMessages(id string) (at index.Stamp, texts []string, err error) {
	err = s.with(id, func(_ *live, file *logfile.File) error {
		head := file.Head()
		at = index.StampOf(head.LastSeq, head.Updated)
		return file.Messages(func(message logfile.Message) bool { texts = append(texts, searchable(shown(message))); return true })
	})
	return at, texts, err
}

// unindex takes a conversation that has been shut for good out of the index.
func (s *Store) unindex(id string) {
	if err := s.messages.Forget(id); err != nil && !errors.Is(err, index.ErrClosed) {
		s.config.Logger.Error("a deleted conversation's words may be left in the search index", "conversation", id, "error", err)
	}
}

// shown is a message's text as the page shows it.
func shown(message logfile.Message) string {
	if message.ByAgent {
		return withoutEmphasis(message.Text)
	}
	return message.Text
}

// searchMessages finds the latest message that holds the terms. It prefers one that holds the phrase which they come from.
func (s *Store) searchMessages(id string, terms []string, phrase string) (match *state.SearchMatch) {
	err := s.with(id, func(_ *live, file *logfile.File) error {
		return file.Messages(func(message logfile.Message) bool {
			text := shown(message)
			folded := searchable(text)
			if strings.Contains(folded, phrase) {
				match = &state.SearchMatch{Seq: message.Seq, Excerpt: excerpt(text, phrase)}
				return false
			}
			if match == nil && len(lacking(folded, terms)) == 0 {
				match = &state.SearchMatch{Seq: message.Seq, Excerpt: excerpt(text, terms[0])}
			}
			return true
		})
	})
	if err != nil {
		s.config.Logger.Warn("a conversation was not searched", "conversation", id, "error", err)
	}
	return match
}

// excerpt shows text from a few words before the one in which a match begins. Folding changes lengths, but not the count of words.
func excerpt(text, wanted string) string {
	const lead, length = 30, 120
	ahead, _, _ := strings.Cut(searchable(text), wanted)
	words, word := strings.Fields(text), strings.Count(ahead, " ")
	before, rest := []rune(strings.Join(words[:word], " ")), strings.Join(words[word:min(word+length, len(words))], " ")
	at := len(before) + len([]rune(strings.SplitN(searchable(rest), wanted, 2)[0])) // a script without spaces has long words
	all := []rune(strings.TrimSpace(string(before) + " " + rest))
	from := min(max(at-lead, 0), len(all))
	part := string(all[from:min(from+length, len(all))])
	if from > 0 {
		part = "…" + part
	}
	return part
}

// List returns a page of an owner's conversations. Unless it searches, it opens none of them.
// A page of a search may be short, or empty, and still have a Next.
func (s *Store) List(query state.ListQuery) (state.ListPage, error) {
	if strings.TrimSpace(query.Text) != "" && query.Limit >= 0 {
		return s.search(query)
	}
	return s.list(query)
}

func (s *Store) list(query state.ListQuery) (state.ListPage, error) {
	page, err := s.db.Catalogue.List(query)
	if query.Shared {
		page.Conversations = slices.DeleteFunc(page.Conversations, s.isWithdrawn)
	}
	return page, err
}
