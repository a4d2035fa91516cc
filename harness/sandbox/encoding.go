package sandbox

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// encodingName gives the standard name for a label, or "" if there is none.
func encodingName(label string) string {
	found, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(found)
	return name
}

// newDecoder returns a function that decodes a stream piece by piece.
func (s *scope) newDecoder(name string) func(piece []byte, last bool) string {
	found, err := htmlindex.Get(name)
	s.check(err)
	decoder := found.NewDecoder()
	var unfinished []byte
	return func(piece []byte, last bool) string {
		if len(unfinished) > 0 {
			piece = append(unfinished, piece...)
		}
		var text strings.Builder
		text.Grow(len(piece))
		buffer := make([]byte, 4096)
		for err := transform.ErrShortDst; errors.Is(err, transform.ErrShortDst); {
			var written, read int
			written, read, err = decoder.Transform(buffer, piece, last)
			text.Write(buffer[:written])
			piece = piece[read:]
		}
		unfinished = slices.Clone(piece)
		if last {
			decoder.Reset()
		}
		return text.String()
	}
}

func (s *scope) toBase64(text string) string {
	bytes, err := charmap.ISO8859_1.NewEncoder().Bytes(asBytes(text))
	if err != nil {
		panic(s.newError("RangeError", "btoa takes Latin-1 text only. For any text, use new TextEncoder().encode(text).toBase64()"))
	}
	return base64.StdEncoding.EncodeToString(bytes)
}

func (s *scope) ofBase64(text string) string {
	bytes, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	if err != nil {
		panic(s.newError("SyntaxError", "atob: "+err.Error()))
	}
	bytes, err = charmap.ISO8859_1.NewDecoder().Bytes(bytes)
	s.check(err)
	return asString(bytes)
}
