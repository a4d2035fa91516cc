package outside

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

const (
	// allPages is the argument that has a GET follow the service's links. No argument names an address,
	// so none can lead past the tool's host or its bound arguments.
	allPages       = "all_pages"
	allPagesSchema = `{"type":"boolean","description":"Follow next links"}`
	maxPages       = 1000
)

// withAllPages adds the argument to a schema that has properties, and keeps their order.
func withAllPages(schema json.RawMessage) json.RawMessage {
	properties := gjson.GetBytes(schema, "properties")
	end := properties.Index + len(properties.Raw) - 1
	member := `"` + allPages + `":` + allPagesSchema
	if len(properties.Map()) > 0 {
		member = "," + member
	}
	return slices.Concat(schema[:end], []byte(member), schema[end:])
}

// fetchAll joins the pages into one list: the items of each page that is a list, or else the page. It gives all of them or an error.
func (c *Client) fetchAll(ctx context.Context, env *tool.Env, d *destination, r request, first *reply) (tool.Result, error) {
	var items []string
	size, announced, visited := 0, 0, map[string]bool{}
	for page, number := first, 1; ; number++ {
		a := page.answer("")
		if len(a.files) > 0 {
			return tool.Result{}, fault.New(fault.Invalid, "Page %d is a file, which cannot be joined. Call without %s.", number, allPages)
		}
		if len(page.body) > 0 {
			items = append(items, itemsOf(a.text)...)
		}
		size += len(page.body)
		if gjson.ParseBytes(page.body).IsArray() {
			announced = max(announced, total(page.header))
		}
		visited[page.url.String()] = true
		next, err := page.next(env, d, r)
		switch {
		case err != nil:
			return tool.Result{}, err
		case next == nil:
			notes := c.joinedNotes(env, r, page, number, announced-len(items))
			return c.result(env, answer{text: "[" + strings.Join(items, ",") + "]", notes: notes})
		case visited[next.String()]:
			return tool.Result{}, fault.New(fault.Invalid, "Page %d links back to an earlier page. Ask for one page at a time.", number)
		case number == maxPages || size > maxMessage:
			return tool.Result{}, fault.New(fault.TooLarge, "The answer has more than %d pages, which is too much for one call. "+
				"Narrow the request, or ask for larger pages or for one at a time.", number)
		}
		if page, err = c.sendTo(ctx, d, next.String(), r); err != nil {
			return tool.Result{}, err
		}
	}
}

func itemsOf(page string) (items []string) {
	if !gjson.Valid(page) {
		return []string{string(text.JSON(page))}
	}
	parsed := gjson.Parse(page)
	if !parsed.IsArray() {
		return []string{page}
	}
	for _, item := range parsed.Array() {
		items = append(items, item.Raw)
	}
	return items
}

// nextLinks are the places at which common styles of API put the next page's address in a body.
var nextLinks = []string{
	"next", "next_page", "next_page_url", "nextLink", `\@odata\.nextLink`, "nextRecordsUrl",
	"links.next", "links.next.href", "_links.next.href", "paging.next", "paging.next.link", "pagination.next", "d.__next",
}

func (r *reply) nextLink() string {
	if target := linked(r.header, "next"); target != "" {
		return target
	}
	if !gjson.ParseBytes(r.body).IsObject() {
		return ""
	}
	for _, found := range gjson.GetManyBytes(r.body, nextLinks...) {
		isAddress := func(start string) bool { return strings.HasPrefix(found.Str, start) }
		if slices.ContainsFunc([]string{"http://", "https://", "/", "?"}, isAddress) {
			return found.Str
		}
	}
	return ""
}

// next returns the following page's address, or nil. What the definition sets in the query is added if the link forgets it.
func (r *reply) next(env *tool.Env, d *destination, first request) (*url.URL, error) {
	target := r.nextLink()
	if target == "" {
		return nil, nil
	}
	next, err := r.url.Parse(target)
	if err != nil || next.User != nil || !sameOrigin(next, d.url) {
		return nil, fault.New(fault.Invalid, "The link to the next page leads away from the tool's host and scheme, "+
			"so it was not followed. Call without %s, and ask for one page at a time.", allPages)
	}
	fixed := d.url.Query()
	bound, _ := decodeObject(env.Bound) // the gate has encoded it
	for name := range bound {
		if first.query.Has(name) {
			fixed[name] = first.query[name]
		}
	}
	for name := range next.Query() {
		delete(fixed, name)
	}
	next.RawQuery = strings.Trim(next.RawQuery+"&"+fixed.Encode(), "&")
	return next, nil
}
