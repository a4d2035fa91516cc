package outside

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

const redacted = "[secret]"

// redactor removes secrets, in the spellings in which a service may echo them. The zero value knows none.
type redactor struct{ replacer *strings.Replacer }

var (
	credential = regexp.MustCompile(`(?i)key|token|secret|passw|credential`)
	percentHex = regexp.MustCompile(`%[0-9A-F]{2}`)
)

// minGuessed is the length below which something that only may be a secret would match by chance.
const minGuessed = 8

func newRedactor(secrets map[string]Secret, programs map[string]Program) redactor {
	var all []string
	for _, secret := range secrets {
		all = append(all, spellings(strings.TrimSpace(secret.Value))...)
	}
	for _, program := range programs {
		for name, value := range program.Env {
			if credential.MatchString(name) && len(value) >= minGuessed {
				all = append(all, spellings(value)...)
			}
		}
	}
	if len(all) == 0 {
		return redactor{}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) // one may begin with another
	var pairs []string
	for _, spelling := range slices.Compact(all) {
		pairs = append(pairs, spelling, redacted)
	}
	return redactor{strings.NewReplacer(pairs...)}
}

func spellings(value string) []string {
	if value == "" {
		return nil
	}
	quoted, query := string(text.JSON(value)), url.QueryEscape(value)
	all := []string{value, html.EscapeString(value), quoted[1 : len(quoted)-1]}
	spaced := strings.ReplaceAll(query, "+", "%20")
	for _, escaped := range []string{query, spaced, strings.ReplaceAll(spaced, "%2F", "/"), url.PathEscape(value)} {
		all = append(all, escaped, percentHex.ReplaceAllStringFunc(escaped, strings.ToLower))
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(value))
		all = append(all, whole, strings.TrimRight(whole, "="))
		// Within longer base64, a value has three spellings, less the characters that it shares with its neighbours.
		for shift := range 3 {
			shifted := encoding.EncodeToString(append(make([]byte, shift), value...))
			if own := shifted[(shift*8+5)/6 : (shift+len(value))*8/6]; len(own) >= minGuessed {
				all = append(all, own, url.QueryEscape(own))
			}
		}
	}
	return all
}

// text returns s without secrets. JSON has too many ways to escape a character to list, so its strings are decoded.
func (r redactor) text(s string) string {
	if r.replacer == nil {
		return s
	}
	var out strings.Builder
	copied, open, escaped := 0, -1, false
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			// Any two quotes in a row count as a string, so that a stray one in prose hides nothing.
			var decoded string
			if open >= 0 && escaped && json.Unmarshal([]byte(s[open:i+1]), &decoded) == nil {
				if clean := r.text(decoded); clean != decoded {
					quoted := text.JSON(clean)
					out.WriteString(s[copied:open])
					out.Write(quoted[:len(quoted)-1])
					copied = i
				}
			}
			open, escaped = i, false
		}
	}
	if copied > 0 {
		s = out.String() + s[copied:]
	}
	return r.replacer.Replace(s)
}

// start returns as much of s as an error has room for. It cuts last, so that no half of a secret stays.
func (r redactor) start(s string) string {
	const room = 2000
	s = strings.TrimSpace(strings.ToValidUTF8(r.text(s), "\uFFFD"))
	return text.Clip(s, room)
}

// HoldsSecret reports whether a text has one of the configured secrets in it.
func (c *Client) HoldsSecret(s string) bool { return c.redactor.text(s) != s }
