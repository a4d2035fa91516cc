package pages

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/web/i18n"
)

// languageHeader is sent by the page's scripts. Accept-Language would not do: programs send it too, and the API answers them in English.
const languageHeader = "Werkbank-Language"

// RefusePeople words the refusals of every route for a person, where one is asking:
// as a page if their browser has gone to the address, and in the page's language if its script has called.
func (c Config) RefusePeople(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		language := r.Header.Get(languageHeader)
		if language == "" && !isNavigation(r) {
			next.ServeHTTP(w, r)
			return
		}
		route.Catch(next, w, r, func(refusal *route.Refusal) {
			if language != "" {
				ctx := i18n.With(r.Context(), language)
				route.WriteProblem(w, r, refusal.Translated(func(message string) string { return i18n.Error(ctx, message) }))
			} else {
				c.Refuse(w, c.toReturnTo(r), refusal)
			}
		})
	})
}

// isNavigation also goes by Accept, since browsers send Sec-Fetch-Mode only to HTTPS and to localhost.
// Some programs accept text/html by default, but only a browser asks for XHTML with it.
func isNavigation(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Mode") == "navigate" || strings.HasPrefix(r.Header.Get("Accept"), "text/html,application/xhtml+xml")
}

// toReturnTo is r with the address below the prefix to which signing in should lead. A form's address leads nowhere.
func (c Config) toReturnTo(r *http.Request) *http.Request {
	below := r.Clone(r.Context())
	below.URL = &url.URL{Path: "/"}
	if r.Method == http.MethodGet {
		below.URL = &url.URL{Path: strings.TrimPrefix(r.URL.Path, c.Base), RawQuery: r.URL.RawQuery}
	}
	return below
}
