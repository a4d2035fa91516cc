package pages

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/web"
)

const filesPerPage = 100

// listingOf is the page of files that a query asks for.
func listingOf(library *session.Library, query url.Values) (listing web.Listing, err error) {
	listing.Show, listing.After = query.Get("show"), query.Get("after")
	after := library.Folder() + listing.After
	switch {
	case listing.Show == web.ShowPending:
		listing.Rows, err = inState(library, index.Pending, after)
	case listing.Show == web.ShowUnread:
		listing.Rows, err = inState(library, index.Unread, after)
	case listing.Show == web.ShowDeleted && library.MayWrite:
		listing.Rows, err = deleted(library, after)
	default:
		listing.Show = ""
		if folder := strings.Trim(query.Get("folder"), "/"); folder != "" {
			listing.Folder = folder + "/"
		}
		listing.Rows, err = inFolder(library, library.Folder()+listing.Folder, after)
	}
	end := filesPerPage
	for end < len(listing.Rows) && listing.Rows[end].Path == listing.Rows[end-1].Path { // deleted files can share a path
		end++
	}
	if end < len(listing.Rows) {
		listing.Rows, listing.Next = listing.Rows[:end], strings.TrimPrefix(listing.Rows[end-1].Path, library.Folder())
	}
	return listing, err
}

func inState(library *session.Library, only index.Filter, after string) (rows []web.Listed, err error) {
	states, err := library.States(library.Folder(), after, only, filesPerPage+1)
	for _, state := range states {
		rows = append(rows, web.Listed{State: state})
	}
	return rows, err
}

// inFolder lists one more than a page of a folder's files and folders. It skips over what those folders hold.
func inFolder(library *session.Library, folder, after string) (rows []web.Listed, err error) {
	const atOnce = 25
	for len(rows) <= filesPerPage {
		from := after
		if strings.HasSuffix(after, "/") && len(after) > len(folder) {
			from += string(unicode.MaxRune)
		}
		states, err := library.States(folder, from, index.Any, atOnce)
		if err != nil {
			return nil, err
		}
		for _, state := range states {
			name, within := strings.CutPrefix(state.Path, folder)
			if !within { // the folder's name is a file's
				return nil, nil
			}
			if inner, _, deeper := strings.Cut(name, "/"); deeper {
				state = index.State{}
				state.Path = folder + inner + "/"
			}
			if state.Path != after {
				rows, after = append(rows, web.Listed{State: state}), state.Path
			}
		}
		if len(states) < atOnce || strings.HasPrefix(from, after) { // the end, or no step forward
			break
		}
	}
	return rows, nil
}

func deleted(library *session.Library, after string) (rows []web.Listed, err error) {
	files, err := library.DeletedFiles()
	for _, file := range files {
		if file.Path > after {
			row := web.Listed{ID: file.ID}
			row.Path = file.Path
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b web.Listed) int { return strings.Compare(a.Path, b.Path) })
	return rows, err
}
