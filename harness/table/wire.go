package table

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/werkbank/werkbank/harness/fault"
)

// Rows cross the pipe as tagged values, since JSON could not tell 1 from 1.0.
const (
	tagNull = iota
	tagFalse
	tagTrue
	tagInteger
	tagFloat
	tagText
)

// A whole result is held by the server, so it has limits of its own.
const (
	maxValues = 10_000_000
	maxBytes  = 128 << 20
)

type encoder struct {
	out                 io.Writer
	preview             int
	rows, values, bytes int
	buffer              []byte
}

// full reports whether further rows are only counted.
func (e *encoder) full() bool { return e.preview > 0 && e.bytes > e.preview }

func (e *encoder) row(values []any) error {
	e.rows++
	if e.full() {
		return nil
	}
	b := e.buffer[:0]
	for _, value := range values {
		switch value := value.(type) {
		case bool:
			if value {
				b = append(b, tagTrue)
			} else {
				b = append(b, tagFalse)
			}
		case int64:
			b = binary.AppendVarint(append(b, tagInteger), value)
		case float64:
			b = binary.AppendUvarint(append(b, tagFloat), math.Float64bits(value))
		case string:
			b = append(binary.AppendUvarint(append(b, tagText), uint64(len(value))), value...)
		default:
			b = append(b, tagNull)
		}
	}
	e.buffer, e.values, e.bytes = b, e.values+len(values), e.bytes+len(b)
	if e.values > maxValues || e.bytes > maxBytes {
		return fault.New(fault.TooLarge, "The result is over the limit of 10,000,000 values or %d MB. "+
			"Aggregate or filter in SQL, or take a part at a time with LIMIT and OFFSET.", maxBytes>>20)
	}
	_, err := e.out.Write(b)
	return err
}

var errGarbled = errors.New("the child process sent a garbled table")

// decode completes rows with their values.
func decode(b []byte, rows Rows) (*Rows, error) {
	var values []any
	for len(b) > 0 {
		tag := b[0]
		b = b[1:]
		if tag < tagInteger {
			values = append(values, [...]any{nil, false, true}[tag])
			continue
		}
		number, size := binary.Uvarint(b)
		if size <= 0 || tag == tagText && number > uint64(len(b)-size) {
			return nil, errGarbled
		}
		switch tag {
		case tagInteger:
			signed, _ := binary.Varint(b)
			values = append(values, signed)
		case tagFloat:
			values = append(values, math.Float64frombits(number))
		default:
			values = append(values, string(b[size:][:number]))
			size += int(number)
		}
		b = b[size:]
	}
	if len(rows.Columns) == 0 || len(values)%len(rows.Columns) != 0 {
		return nil, errGarbled
	}
	rows.Rows = slices.Collect(slices.Chunk(values, len(rows.Columns)))
	return &rows, nil
}
