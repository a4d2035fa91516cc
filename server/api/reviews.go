package api

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/text"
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
	page.write(r.w)
	return nil
}

// write encodes a row at a time: all at once would take several times the table's memory.
func (page reviewPage) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", jsonType)
	out := bufio.NewWriterSize(w, 64<<10)
	defer out.Flush() // a client that has gone needs no answer
	fmt.Fprintf(out, `{"name":%s,"columns":%s,`, text.JSON(page.Name), text.JSON(orEmpty(page.Columns)))
	if page.Next != "" {
		fmt.Fprintf(out, `"next":%s,`, text.JSON(page.Next))
	}
	fmt.Fprint(out, `"rows":[`)
	for i, row := range page.Rows {
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		_, _ = out.Write(text.JSON(row))
	}
	fmt.Fprintln(out, "]}")
}

func planReview(r *call, body review.Request) (review.Plan, error) {
	return r.conversation.ReviewPlan(body)
}
