package pages

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web/viewer"
)

// frame serves an HTML deliverable. Its scripts stay off: no policy keeps a script from the network by way of WebRTC.
func frame(w http.ResponseWriter, r *http.Request, files *session.Workspace) error {
	const limit = 3 * viewer.MaxWebPage // decoding can make three bytes of one
	file := event.File{Hash: r.PathValue("hash"), Encoding: r.URL.Query().Get("encoding"), Size: limit}
	page, _, err := files.Text(r.Context(), file, 0, limit+1)
	if err != nil {
		return err
	}
	if len(page) > limit {
		return fault.New(fault.TooLarge, "HTML over %d MB is not shown as a page. Download it to open it.", viewer.MaxWebPage/1_000_000)
	}
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	return send(w, "text/html; charset=utf-8", []byte(disconnect(page)))
}

var connecting = regexp.MustCompile(`(?i)<(link|meta|iframe|frame)([\s/>])`)

// disconnect takes out what makes a browser open a connection ahead of a request, which a policy does not govern:
// hints, frames and links. Tags are matched as bytes, so it does not matter how a browser would parse their surroundings.
func disconnect(page string) string {
	var out strings.Builder
	for tags := html.NewTokenizer(strings.NewReader(page)); ; {
		kind := tags.Next()
		if kind == html.ErrorToken {
			return connecting.ReplaceAllString(out.String(), "<wbr hidden$2")
		}
		raw := string(tags.Raw())
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			if tag := tags.Token(); tag.Data == "a" || tag.Data == "area" {
				tag.Attr = slices.DeleteFunc(tag.Attr, func(a html.Attribute) bool {
					return strings.HasSuffix(a.Key, "href") && !strings.HasPrefix(a.Val, "#")
				})
				raw = tag.String()
			}
			tags.NextIsNotRawText() // what follows <noscript>, or <style> within <svg>, is markup to a browser
		}
		out.WriteString(raw)
	}
}
