package api

import (
	"cmp"
	"math"
	"strconv"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

type reviewList struct {
	Reviews []session.ReviewEntry `json:"reviews"`
}

func listReviews(r *call, _ none) (reviewList, error) {
	reviews, err := r.conversation.Reviews()
	return reviewList{reviews}, err
}

type reviewPage struct {
	review.Table
	Next string `json:"next,omitempty"` // the cursor of the page after
}

// readReview gives all rows, unless it is given a limit.
func readReview(r *call) error {
	query := r.URL.Query()
	if query.Has("format") {
		return exportReview(r, query.Get("format"))
	}
	limit, err := r.limit()
	if err != nil {
		return err
	}
	skip, err := strconv.Atoi(cmp.Or(query.Get("cursor"), "0"))
	if err != nil || skip < 0 {
		return fault.New(fault.Invalid, `The cursor must be the "next" of an earlier page.`)
	}
	table, rows, err := r.conversation.Review(r.PathValue("name"), skip, cmp.Or(limit, math.MaxInt))
	if err != nil {
		return err
	}
	page := reviewPage{Table: *table}
	if end := skip + len(table.Rows); end < rows {
		page.Next = strconv.Itoa(end)
	}
	return route.WriteJSON(r.w, ok, page)
}

func planReview(r *call, body review.Request) (review.Plan, error) {
	return r.conversation.ReviewPlan(body)
}
