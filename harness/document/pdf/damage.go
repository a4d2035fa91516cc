package pdf

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"io"
)

// isDamaged looks for what PDFium passes over in silence: a missing end, and compressed drawings
// that do not unpack, of which it shows the part before the flaw. It unpacks at most budget bytes.
func isDamaged(data []byte, budget int64) bool {
	if !bytes.Contains(data[max(bytes.LastIndex(data, []byte("endobj")), 0):], []byte("%%EOF")) {
		return true
	}
	if bytes.Contains(data, []byte("/Encrypt")) {
		return false // the streams cannot be seen from here
	}
	source := bufio.NewReader(nil)
	var unpacker io.ReadCloser
	for budget > 0 {
		head, rest, found := bytes.Cut(data, []byte("stream"))
		if !found {
			break
		}
		var body []byte
		body, data, _ = bytes.Cut(rest, []byte("endstream"))
		dictionary := head[max(bytes.LastIndex(head, []byte(" obj")), 0):]
		// Fonts and images are the bulk of a file, and hold none of its words.
		isFontOrImage := bytes.Contains(dictionary, []byte("/Length1")) || bytes.Contains(dictionary, []byte("/BitsPerComponent"))
		if isFontOrImage || !bytes.Contains(dictionary, []byte("/FlateDecode")) {
			continue
		}
		source.Reset(bytes.NewReader(bytes.TrimLeft(body, " \r\n")))
		var err error
		if unpacker == nil {
			unpacker, err = zlib.NewReader(source)
		} else {
			err = unpacker.(zlib.Resetter).Reset(source, nil)
		}
		if err != nil {
			continue // another filter comes first
		}
		n, err := io.CopyN(io.Discard, unpacker, budget)
		var corrupt flate.CorruptInputError
		if errors.As(err, &corrupt) || errors.Is(err, zlib.ErrChecksum) {
			return true
		}
		budget -= n
	}
	return false
}
