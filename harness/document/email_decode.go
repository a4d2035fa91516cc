package document

import (
	"cmp"
	"io"
	"mime"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/text"
)

// latin1Word opens a word that mail programs read as windows-1252, with its €. Package mime takes the label literally.
var latin1Word = regexp.MustCompile(`(?i)=\?iso-8859-1\?`)

func (r *emailReader) decodeHeader(raw string) (string, error) {
	raw, err := text.Decode([]byte(raw), r.encoding, "")
	if err != nil {
		return "", err
	}
	decoder := mime.WordDecoder{CharsetReader: func(name string, word io.Reader) (io.Reader, error) {
		raw, _ := io.ReadAll(word)
		decoded, err := text.Decode(raw, name, "")
		return strings.NewReader(decoded), err
	}}
	decoded, err := decoder.DecodeHeader(latin1Word.ReplaceAllString(raw, "=?windows-1252?"))
	if err == nil { // else it shows as it was sent
		raw = decoded
	}
	return strings.Join(strings.Fields(raw), " "), nil
}

func (r *emailReader) decodeBody(p *mimePart) (string, error) {
	contentType := p.header.Get("Content-Type")
	declared := parameter(contentType, "charset")
	if strings.EqualFold(declared, "us-ascii") {
		declared = "" // any other byte is then undeclared
	}
	if p.kind == "text/html" && declared == "" {
		declared = declaredEncoding(p.body)
	}
	body, err := text.Decode(p.body, r.encoding, declared)
	switch {
	case err != nil:
		return "", err
	case p.kind == "text/html":
		return body, nil
	case strings.EqualFold(parameter(contentType, "format"), "flowed") && strings.EqualFold(parameter(contentType, "delsp"), "yes"):
		body = strings.NewReplacer(" \r\n", "", " \n", "").Replace(body) // these breaks may fall inside a word
	}
	return strings.Trim(body, "\r\n"), nil
}

func hasWords(p *mimePart) bool {
	body := strings.ToValidUTF8(string(p.body), "?")
	if p.kind == "text/html" {
		body, _ = htmlToMarkdown(body)
	}
	return strings.TrimSpace(body) != ""
}

func (p *mimePart) rawName() string {
	return cmp.Or(parameter(p.header.Get("Content-Disposition"), "filename"), parameter(p.header.Get("Content-Type"), "name"))
}

func (r *emailReader) fileName(p *mimePart) string {
	name := p.rawName()
	if decoded, err := r.decodeHeader(name); err == nil {
		name = decoded
	}
	switch {
	case name != "":
		return name[strings.LastIndexAny(name, `/\`)+1:]
	case p.kind == "message/rfc822":
		return "message.eml"
	}
	return "attachment" + cmp.Or(mimetype.Lookup(p.kind), mimetype.Detect(p.body)).Extension()
}

// parameter finds a header's parameter. Package mime gives up on what mail programs write every day:
// spaces without quotes, a parameter given twice, and RFC 2231 values in any charset but UTF-8.
func parameter(header, key string) string {
	values := parameters(header)
	if value, ok := values[key+"*"]; ok {
		values[key+"*0*"] = value
	}
	var joined, declared string
	for i := 0; ; i++ {
		piece := key + "*" + strconv.Itoa(i)
		value, escaped := values[piece+"*"]
		if !escaped && values[piece] == "" {
			break
		}
		if !escaped {
			value = values[piece]
		} else {
			if fields := strings.SplitN(value, "'", 3); i == 0 && len(fields) == 3 {
				declared, value = fields[0], fields[2]
			}
			if plain, err := url.PathUnescape(value); err == nil {
				value = plain
			}
		}
		joined += value
	}
	if decoded, err := text.Decode([]byte(joined), "", declared); err == nil {
		joined = decoded
	}
	return cmp.Or(joined, values[key])
}

func parameters(header string) map[string]string {
	values := map[string]string{}
	for _, rest, _ := strings.Cut(header, ";"); rest != ""; {
		var key, value string
		key, rest, _ = strings.Cut(rest, "=")
		key = key[strings.LastIndexByte(key, ';')+1:]
		rest = strings.TrimSpace(rest)
		if strings.HasPrefix(rest, `"`) {
			value, rest, _ = strings.Cut(strings.ReplaceAll(rest[1:], `\"`, "'"), `"`)
		} else {
			value, rest, _ = strings.Cut(rest, ";")
			value = strings.TrimSpace(value)
		}
		values[strings.ToLower(strings.TrimSpace(key))] = value
	}
	return values
}
