package pages

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/server/internal/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web"
)

// maxSearch is in bytes, and above what the page's search box lets through.
const maxSearch = 1000

// list is a page of entries. offset is the reader's time zone, in seconds east of UTC.
func (c Config) list(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	search, now := strings.TrimSpace(query.Get("q")), time.Now()
	if len(search) > maxSearch {
		return harness.Errorf(harness.TooLarge, "A search may have up to %d bytes. Use fewer words.", maxSearch)
	}
	if offset, err := strconv.Atoi(query.Get("offset")); err == nil {
		now = now.In(time.FixedZone("", offset))
	}
	page, err := c.Store.List(session.Query{Owner: auth.Actor(r), Text: search, Cursor: query.Get("cursor"), Limit: listPageSize})
	if err != nil {
		return err
	}
	list := web.List{Base: c.Base, Current: query.Get("current"), Page: page, Search: search, Now: now, Retention: c.Retention}
	return render(w, r, http.StatusOK, web.ConversationList(list))
}
