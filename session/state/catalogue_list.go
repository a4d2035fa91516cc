package state

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"

	"github.com/werkbank/werkbank/harness/fault"
)

// ListQuery chooses a page of one owner's conversations.
type ListQuery struct {
	Owner  string
	Jobs   bool   // in place of chats
	Shared bool   // those of others that Owner may read, in place of their own
	Text   string // if set, the title or a message must hold it, in any case
	Cursor string // the Next of the page before
	Limit  int    // 50 by default; at most 500
}

// ListPage is a part of a list, pinned ones first, and then by latest activity.
type ListPage struct {
	Conversations []Summary `json:"conversations"`
	Next          string    `json:"next,omitempty"` // empty on the last page
}

// position sorts an owner's conversations.
func position(s Summary) []byte {
	group := byte(1)
	if s.Pinned {
		group = 0
	}
	return append(binary.BigEndian.AppendUint64([]byte{group}, ^uint64(s.Updated.UnixMilli())), s.ID...)
}

// Cursor is that of a page which begins with this conversation.
func (s Summary) Cursor() string { return base64.RawURLEncoding.EncodeToString(position(s)) }

// PageSize is the most conversations on the query's page.
func (q ListQuery) PageSize() int { return min(cmp.Or(q.Limit, 50), 500) }

// List returns a page, whatever the query's Text.
func (c *Catalogue) List(query ListQuery) (ListPage, error) {
	start, err := base64.RawURLEncoding.DecodeString(query.Cursor)
	if err != nil || query.Limit < 0 {
		return ListPage{}, fault.New(fault.Invalid, "The cursor must be the \"next\" of an earlier page, and the limit must not be negative.")
	}
	page, prefix := ListPage{Conversations: []Summary{}}, indexKey(chatsKey, query.Owner)
	if query.Shared {
		prefix = indexKey(sharedKey, "")
	} else if query.Jobs {
		prefix = indexKey(jobsKey, query.Owner)
	}
	err = c.walk(prefix, start, func(summary Summary) bool {
		switch {
		case query.Shared && (summary.Owner == query.Owner || !summary.SharedWith(query.Owner)):
		case len(page.Conversations) == query.PageSize():
			page.Next = summary.Cursor()
		default:
			page.Conversations = append(page.Conversations, summary)
		}
		return page.Next == ""
	})
	return page, err
}
