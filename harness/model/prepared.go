package model

import "sync/atomic"

// Prepared keeps the wire form of an immutable value, so that a long context is not encoded again at every step.
// The zero value is ready, and it is safe for concurrent use.
type Prepared struct {
	last atomic.Pointer[wireForm]
}

type wireForm struct {
	key   string
	bytes []byte
}

// Bytes returns what encode gave the last time that key, which names the wire format, was asked for.
// The caller must not change the result.
func (p *Prepared) Bytes(key string, encode func() ([]byte, error)) ([]byte, error) {
	if form := p.last.Load(); form != nil && form.key == key {
		return form.bytes, nil
	}
	bytes, err := encode()
	if err == nil {
		p.last.Store(&wireForm{key, bytes})
	}
	return bytes, err
}
