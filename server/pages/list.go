package pages

import (
	"net/http"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
)

// maxSearch is in bytes, and above what the page's search box lets through.
const maxSearch = 1000

// list is a page of entries.
func (c Config) list(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	search := strings.TrimSpace(query.Get("q"))
	if len(search) > maxSearch {
		return fault.New(fault.TooLarge, "A search may have up to %d bytes. Use fewer words.", maxSearch)
	}
	page, err := c.Store.List(state.ListQuery{Owner: auth.Actor(r), Text: search, Cursor: query.Get("cursor"), Limit: listPageSize})
	if err != nil {
		return err
	}
	list := web.List{Base: c.Base, Current: query.Get("current"), Page: page, Search: search, Now: time.Now(), Retention: c.Retention}
	return render(w, r, http.StatusOK, web.ConversationList(list))
}
