package outside

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

var (
	// telling matches the headers that say what a body does not: how much there is, where the rest is, or where a new thing is.
	telling = regexp.MustCompile(`(?i)(^|-)(location|content-range|retry-after|(wp-)?total\w*|count|pages?|paging|pagination|next\w*|` +
		`\w*cursor|continuation\w*|(has-?)?more|truncated|offset|locator)(-|$)`)
	notTelling = regexp.MustCompile(`(?i)rate-?limit|cache|time|nextjs|page-speed|^content-location$`)
	// promisesMore matches those of them that are set only if a further page exists.
	promisesMore = regexp.MustCompile(`(?i)next|continuation|more|truncated`)

	linkValue = regexp.MustCompile(`<([^>]*)>((?:[^"<]|"[^"]*")*)`)
	relation  = regexp.MustCompile(`(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
)

// linked returns the target of a relation in the Link headers, or "".
func linked(header http.Header, wanted string) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		rel := relation.FindStringSubmatch(link[2])
		if rel != nil && slices.Contains(strings.Fields(strings.ToLower(rel[1]+rel[2])), wanted) {
			return link[1]
		}
	}
	return ""
}

// headerPromisesMore reports whether the headers say that a further page exists.
func headerPromisesMore(header http.Header) bool {
	for name := range header {
		value := strings.ToLower(header.Get(name))
		if isTelling(name) && promisesMore.MatchString(name) && !slices.Contains([]string{"", "0", "false", "null"}, value) {
			return true
		}
	}
	return linked(header, "next") != ""
}

func isTelling(name string) bool { return telling.MatchString(name) && !notTelling.MatchString(name) }

// quoteHeaders words the headers that the caller should know of. It cuts last, so that no half of a secret stays.
func quoteHeaders(header http.Header, clean func(string) string) string {
	const roomForOne, room = 400, 800
	var lines []string
	add := func(line string) {
		line = strings.ToValidUTF8(clean(line), "\uFFFD")
		lines = append(lines, text.Clip(line, roomForOne))
	}
	for _, rel := range []string{"next", "last"} {
		if target := linked(header, rel); target != "" {
			add("Link: <" + target + `>; rel="` + rel + `"`)
		}
	}
	for _, name := range sortedKeys(header) {
		if value := strings.Join(header[name], ", "); isTelling(name) && value != "" {
			add(name + ": " + value)
		}
	}
	return strings.Join(text.Within(lines, room), " | ")
}

// cleaner also removes the call's secret bound arguments, since a link repeats the request's query.
func (c *Client) cleaner(env *tool.Env) func(string) string {
	bound, _ := decodeObject(env.Bound) // the gate has encoded it
	secrets := map[string]Secret{}
	for _, name := range env.Secret {
		secrets[name] = Secret{Value: plain(bound[name])}
	}
	own := newRedactor(secrets, nil)
	return func(s string) string { return own.text(c.redactor.text(s)) }
}
