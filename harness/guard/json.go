package guard

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/werkbank/werkbank/harness/text"
)

// span is the bytes from start to end of a text, and what is to stand in their place.
type span struct {
	start, end int
	with       string
}

// replace takes spans in the order of their starts. Those that overlap become one.
func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(s.with)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// asWritten takes all the JSON that a lenient receiver would.
var asWritten = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// structured reports whether the text is a JSON object or array, and gives it without a byte order mark.
func structured(text string) (body string, ok bool, err error) {
	body = strings.TrimPrefix(text, "\ufeff")
	if start := strings.TrimLeft(body, " \t\r\n"); start == "" || start[0] != '{' && start[0] != '[' {
		return text, false, nil
	}
	err = json.Unmarshal([]byte(body), new(jsontext.Value), asWritten)
	if err == nil {
		return body, true, nil
	}
	if strings.Contains(err.Error(), "max depth") {
		return text, false, errors.New("it is nested deeper than the limit of 10,000 levels")
	}
	return text, false, nil
}

// cursor reads valid JSON where it stands. Decoding it would lose the first of two equal keys,
// which the receiver may be the one to read, and a filter would rewrite what it did not match.
type cursor struct {
	text   string
	tokens *jsontext.Decoder
}

func newCursor(text string) cursor {
	return cursor{text, jsontext.NewDecoder(strings.NewReader(text), asWritten)}
}

// at is where the latest token ends.
func (c cursor) at() int { return int(c.tokens.InputOffset()) }

// next returns the next bracket, key or plain value as it is written, or "" at the end.
func (c cursor) next() string {
	start := c.at()
	_, _ = c.tokens.ReadToken() // structured has read it with the same options
	return strings.TrimLeft(c.text[start:c.at()], " \t\r\n,:")
}

// skip passes over the rest of the value that begins with the token.
func (c cursor) skip(token string) {
	if token == "{" || token == "[" {
		for depth := c.tokens.StackDepth(); c.tokens.StackDepth() >= depth; {
			c.next()
		}
	}
}

// find visits what the path leads to in the value that begins with the token. A list stands for each of its items.
func (c cursor) find(token string, path []string, visit func(start, end int)) {
	switch {
	case token == "[":
		for i := 0; ; i++ {
			token = c.next()
			if token == "]" {
				return
			}
			if len(path) > 0 && path[0] == strconv.Itoa(i) {
				c.find(token, path[1:], visit)
			} else {
				c.find(token, path, visit)
			}
		}
	case len(path) == 0:
		start := c.at() - len(token)
		c.skip(token)
		visit(start, c.at())
	case token == "{":
		for key := c.next(); key != "}"; key = c.next() {
			// Many services read keys in any case, and some have dots in theirs.
			name := unquote(key)
			if n := strings.Count(name, ".") + 1; n <= len(path) && strings.EqualFold(name, strings.Join(path[:n], ".")) {
				c.find(c.next(), path[n:], visit)
			} else {
				c.skip(c.next())
			}
		}
	}
}

var beginsAsJSON = regexp.MustCompile(`^[\s\x{feff}\[]*\{\s*"`)

// rewriteField puts each value of the field, as JSON, through change. Text that is not JSON has no fields.
func rewriteField(text, field string, change func(value string) (string, error)) (string, error) {
	body, ok, err := structured(text)
	if !ok {
		if err == nil && beginsAsJSON.MatchString(text) {
			err = errors.New("it is broken JSON, so the field " + field + " cannot be found")
		}
		return text, err
	}
	var spans []span
	c := newCursor(body)
	c.find(c.next(), strings.Split(field, "."), func(start, end int) {
		if err == nil {
			var changed string
			changed, err = change(body[start:end])
			spans = append(spans, span{start, end, changed})
		}
	})
	return replace(body, spans), err
}

// rewriteTokens puts each decoded key, string and number of valid JSON through change,
// with the key that came last before it.
func rewriteTokens(body, key string, change func(text, key string) (string, error)) (string, error) {
	var spans []span
	c := newCursor(body)
	for token := c.next(); token != ""; token = c.next() {
		if strings.IndexByte("{}[]tfn", token[0]) >= 0 {
			continue
		}
		decoded := unquote(token)
		changed, err := change(decoded, key)
		if err != nil {
			return "", err
		}
		if strings.HasPrefix(strings.TrimLeft(body[c.at():], " \t\r\n"), ":") {
			key = decoded
		}
		if changed != decoded {
			spans = append(spans, span{c.at() - len(token), c.at(), quote(changed)})
		}
	}
	return replace(body, spans), nil
}

// unquote decodes a JSON string, and leaves any other value as it is written.
func unquote(value string) string {
	if value[0] != '"' {
		return value
	}
	decoded := value[1 : len(value)-1]
	if strings.Contains(decoded, `\`) {
		_ = json.Unmarshal([]byte(value), &decoded, asWritten) // it is a part of valid JSON
	}
	return decoded
}

func quote(s string) string { return string(text.JSON(s)) }
