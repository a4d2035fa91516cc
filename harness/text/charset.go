// Package text owns the plumbing of plain text: decoding it, cutting it, and finding what a mistaken name meant.
// It never guesses an encoding: a byte order mark decides, else the encoding that somebody named, else UTF-8.
package text

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/werkbank/werkbank/harness/fault"
)

// lossy names UTF-8 in which invalid bytes become U+FFFD. It is for a file that is UTF-8 but for a damaged spot.
const lossy = "utf-8-lossy"

// CheckEncoding refuses a name that is not an encoding's. The empty name is UTF-8.
func CheckEncoding(name string) error {
	if name != "" && lookup(name) == nil {
		return fault.New(fault.Invalid, "The encoding %q is unknown. "+
			"Use a name such as utf-8, windows-1252, iso-8859-15, macintosh, utf-16le, shift_jis or gbk.", name)
	}
	return nil
}

// NewReader decodes raw to UTF-8, without its byte order mark. Where raw should be UTF-8 already,
// invalid bytes pass through, so that the caller can refuse them with NotValid.
func NewReader(raw io.Reader, name string) io.Reader { return transform.NewReader(raw, decoder(name)) }

func decoder(name string) transform.Transformer {
	codec := lookup(name)
	if codec == nil || codec == unicode.UTF8 {
		codec = encoding.Nop // UTF-8's decoder would hide invalid bytes
	}
	strict := unicode.BOMOverride(codec.NewDecoder())
	if name == lossy {
		return transform.Chain(strict, unicode.UTF8.NewDecoder())
	}
	return strict
}

// Decode gives raw as UTF-8. The encoding that a person has named overrules the one that the document declares.
// Either may be empty, and one that is unknown counts as empty.
func Decode(raw []byte, named, declared string) (string, error) {
	name := named
	if lookup(name) == nil {
		name = declared
	}
	decoded, _, err := transform.Bytes(decoder(name), raw)
	codec := EncodingOf(raw, name)
	isUTF8 := codec == unicode.UTF8 || codec == unicode.UTF8BOM
	// The decoders of other encodings hide an invalid byte as U+FFFD.
	misdeclared := !isUTF8 && named == "" && bytes.ContainsRune(decoded, utf8.RuneError)
	binary := bytes.IndexByte(decoded[:min(len(decoded), 16)], 0) >= 0
	if err != nil || !utf8.Valid(decoded) || misdeclared || binary {
		name, _ = htmlindex.Name(codec)
		return "", NotValid("This file's text", cmp.Or(strings.ToUpper(name), "in the encoding that it declares"))
	}
	return string(decoded), nil
}

// NotValid is the refusal of a text whose bytes do not fit its encoding.
func NotValid(subject, encoding string) error {
	return fault.New(fault.Invalid, "%s is not valid %s. Name its encoding with read_file's encoding argument, which is then remembered: "+
		"windows-1252 for most Western Windows and Excel files, or another such as shift_jis or utf-16le; "+
		"%s if it is UTF-8 with a damaged spot.", subject, encoding, lossy)
}

// EncodingOf is the encoding in which raw is read. If raw has a byte order mark, the encoder writes one too.
func EncodingOf(raw []byte, name string) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return cmp.Or(lookup(name), unicode.UTF8)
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
