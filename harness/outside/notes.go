package outside

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/werkbank/werkbank/harness/tool"
)

const onePage = "This is one page, not the whole."

// notes says what an answer's status and headers add to its body.
func (c *Client) notes(env *tool.Env, r request, got *reply) []string {
	var said []string
	items := gjson.ParseBytes(got.body)
	partial := headerPromisesMore(got.header) || items.IsArray() && int(items.Get("#").Int()) < total(got.header)
	fields := ""
	if env.FromCode { // a model sees the body for itself
		fields = pagingFields(got.body)
	}
	switch {
	case got.code == http.StatusAccepted:
		said = append(said, "The service answered "+status(got.code)+": the work may not be done yet.")
	case partial || fields != "" || got.code == http.StatusPartialContent:
		said = append(said, onePage+fields)
		if r.pageable && got.nextLink() != "" {
			said = append(said, "For all pages in one list, give "+allPages+": true.")
		}
	}
	said = append(said, quoteHeaders(got.header, c.cleaner(env)))
	return asNote(r.tool, said...)
}

// joinedNotes says whether the links have led to the end.
func (c *Client) joinedNotes(env *tool.Env, r request, last *reply, pages, missing int) []string {
	unlinked := pages == 1 && pagingFields(last.body) != ""
	if missing <= 0 && !unlinked && !headerPromisesMore(last.header) {
		return nil
	}
	said := fmt.Sprintf("This may not be the whole: the links end at page %d. "+
		"Ask for further pages with the service's own arguments.", pages)
	if missing > 0 {
		said += fmt.Sprintf(" Items announced but not received: %d.", missing)
	}
	return asNote(r.tool, said, quoteHeaders(last.header, c.cleaner(env)))
}

func asNote(name string, said ...string) []string {
	note := strings.TrimSpace(strings.Join(said, " "))
	if note == "" {
		return nil
	}
	return []string{name + ": " + note}
}

// total is the number of items that the headers announce, or 0.
func total(header http.Header) int {
	_, ofRange, _ := strings.Cut(header.Get("Content-Range"), "/")
	if strings.HasPrefix(header.Get("Content-Range"), "bytes") {
		ofRange = ""
	}
	most := gjson.Parse(ofRange).Int()
	for _, name := range []string{"X-Total-Count", "X-Total", "Total-Count", "Total", "X-WP-Total", "X-Pagination-Total-Count"} {
		most = max(most, gjson.Parse(header.Get(name)).Int())
	}
	return int(most)
}

var (
	// These match a key in lower case, without its punctuation.
	moreKey = regexp.MustCompile(`^((odata)?next(page)?(link|url|uri|token|cursor|offset|recordsurl)?|has(more|next)(page|results)?|` +
		`continuation(token)?|(is)?truncated|incompleteresults)$`)
	totalKey   = regexp.MustCompile(`^(total(count|results|items|elements|records|size)|odatacount)$`)
	pagingKey  = regexp.MustCompile(`^(links|meta|paging|pagination|pageinfo|responsemetadata|data|d|embedded)$`)
	offsetKey  = regexp.MustCompile(`^(offset|limit|skip|startat|page|perpage|pagesize)$`)
	notALetter = regexp.MustCompile(`[^a-z]+`)
)

// pagingFields names the members by which a JSON object with a list says that there is more, in a sentence. Code may never look at them.
func pagingFields(body []byte) string {
	var found []string
	totals := map[string]int64{}
	longest, hasOffset := int64(-1), false
	var visit func(prefix string, value gjson.Result)
	visit = func(prefix string, value gjson.Result) {
		for key, member := range value.ForEach {
			name := notALetter.ReplaceAllString(strings.ToLower(key.Str), "")
			hasOffset = hasOffset || offsetKey.MatchString(name)
			switch {
			case member.IsArray():
				longest = max(longest, member.Get("#").Int())
			case moreKey.MatchString(name) && !slices.Contains([]string{"", "0", "false"}, member.String()):
				found = append(found, prefix+key.Str)
			case totalKey.MatchString(name) || name == "total":
				totals[prefix+key.Str] = member.Int()
			case member.IsObject() && pagingKey.MatchString(name) && strings.Count(prefix, ".") < 2:
				visit(prefix+key.Str+".", member)
			}
		}
	}
	if parsed := gjson.ParseBytes(body); parsed.IsObject() {
		visit("", parsed)
	}
	for _, path := range sortedKeys(totals) {
		mayBeAnAmount := strings.EqualFold(path, "total") || strings.HasSuffix(path, ".total")
		if totals[path] > longest && (hasOffset || !mayBeAnAmount) {
			found = append(found, path)
		}
	}
	if longest < 0 || len(found) == 0 {
		return ""
	}
	return " See its " + strings.Join(found, ", ") + "."
}
