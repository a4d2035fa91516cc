package pages

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web"
)

func (c Config) memory(w http.ResponseWriter, r *http.Request) error {
	counts, err := c.Store.Spaces().Counts()
	if err != nil {
		return err
	}
	spaces, err := c.Agents.Spaces(counts)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	page := web.Memories{Base: c.Base, Search: query.Get("q")}
	page.Skip, _ = strconv.Atoi(query.Get("skip")) // anything else is the first page
	for _, space := range spaces {
		if page.Spaces = append(page.Spaces, space.Space); space.Space == cmp.Or(query.Get("space"), spaces[0].Space) {
			page.Audience = space.Audience
		}
	}
	if page.Audience.Space != "" {
		if page.Memories, err = c.Store.Memories(page.Audience.Space, page.Search); err != nil {
			return err
		}
		page.Memories = api.Visible(c.Store, auth.Who(r), page.Memories)
		// A memory's id cannot be guessed: it comes from a run that was given the memory, whose text its readers have seen.
		if linked, err := c.Store.Spaces().Get(page.Audience.Space, page.Search); err == nil && len(page.Memories) == 0 {
			page.Linked = &linked
		}
	}
	return render(w, r, http.StatusOK, web.MemoryPage(page))
}

func (c Config) example(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	example, err := conversation.Example(r.PathValue("run"))
	if err != nil {
		return err
	}
	if stored, err := c.Store.Spaces().Get(example.Space, example.ID); err == nil { // otherwise the run's own texts are proposed
		example = stored
	}
	readers, err := c.Agents.Readers(example.Space)
	if err != nil {
		return err
	}
	audience := event.Audience{Space: example.Space, Readers: readers}
	return render(w, r, http.StatusOK, web.ExamplePage(c.Base, example, r.PathValue("run"), audience, r.URL.Query().Has("correct")))
}
