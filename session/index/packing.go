package index

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"
)

// A block's text is stored deflated, which leaves room for its tokens in an index of less than twice the text.
var (
	deflaters = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
		return w
	}}
	inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

func pack(text string) []byte {
	var packed bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&packed)
	_, _ = io.WriteString(w, text) // a Buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

func unpack(packed []byte) (string, error) {
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	if err := r.(flate.Resetter).Reset(bytes.NewReader(packed), nil); err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}
