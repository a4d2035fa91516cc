// Package text owns the plumbing of plain text: decoding it, cutting it, and finding what a mistaken name meant.
// It never guesses an encoding: a byte order mark decides, else the encoding that somebody named, else UTF-8.
package text

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/werkbank/werkbank/harness/fault"
)

// lossy is read_file's name for UTF-8 in which invalid bytes become U+FFFD.
const lossy = "utf-8-lossy"

// Decode gives raw as UTF-8. Either name may be empty, and one that is unknown counts as empty.
func Decode(raw []byte, named, declared string) (string, error) {
	codec := cmp.Or(lookup(named), lookup(declared), unicode.UTF8)
	if rest, marked := bytes.CutPrefix(raw, []byte("\xEF\xBB\xBF")); marked {
		raw, codec = rest, unicode.UTF8
	}
	if marked := bytes.HasPrefix(raw, []byte("\xFF\xFE")) || bytes.HasPrefix(raw, []byte("\xFE\xFF")); marked {
		codec = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	decoded, _, err := transform.Bytes(codec.NewDecoder(), raw)
	// Decoders hide an invalid byte as U+FFFD, which only Unicode's own encodings can hold.
	invalid := codec == unicode.UTF8 && !utf8.Valid(raw) || codec != unicode.UTF8 && named == "" && bytes.ContainsRune(decoded, utf8.RuneError)
	if err != nil || invalid && named != lossy || bytes.IndexByte(decoded[:min(len(decoded), 16)], 0) >= 0 {
		name, _ := htmlindex.Name(codec)
		return "", fault.New(fault.Invalid, "This file's text is not valid %s. Name its encoding with read_file's encoding argument, which is then remembered: "+
			"windows-1252 for most Western Windows files, or another such as shift_jis or utf-16le; %s if it is UTF-8 with a damaged spot.",
			cmp.Or(strings.ToUpper(name), "in the encoding that it declares"), lossy)
	}
	return string(decoded), nil
}

func lookup(name string) encoding.Encoding {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "":
		return nil
	case lossy:
		return unicode.UTF8
	case "cp932":
		name = "shift_jis"
	}
	if codec, err := htmlindex.Get(name); err == nil && codec != encoding.Replacement {
		return codec
	}
	codec, _ := ianaindex.IANA.Encoding(name)
	return codec
}
