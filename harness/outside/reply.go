package outside

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// reply is an HTTP response, read whole.
type reply struct {
	url    *url.URL // after redirects
	code   int
	header http.Header
	body   []byte
}

// answer tells text from a file, which has the given name unless the service gives one.
func (r *reply) answer(name string) answer {
	if len(r.body) == 0 {
		return answer{text: "The service answered " + status(r.code) + ", with no body."}
	}
	kind, about, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	_, disposition, _ := mime.ParseMediaType(r.header.Get("Content-Disposition"))
	if mediaType(r.header.Get("Content-Disposition")) != "attachment" && isText(kind) {
		body, err := text.Decode(r.body, about["charset"], "")
		if err == nil && !strings.Contains(body, "\x00") {
			return answer{text: body}
		}
	}
	return answer{files: []download{{name: cmp.Or(disposition["filename"], name), kind: kind, content: r.body}}}
}

func isText(kind string) bool {
	if strings.HasPrefix(kind, "image/") {
		return false
	}
	for _, ending := range []string{"json", "jsonl", "/xml", "+xml", "yaml", "/javascript", formType} {
		if strings.HasSuffix(kind, ending) {
			return true
		}
	}
	return kind == "" || strings.HasPrefix(kind, "text/")
}
