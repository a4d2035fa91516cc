package route

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness/fault"
)

// DefaultJSONLimit is the most bytes in a JSON body or frame, unless WithJSONLimit says otherwise.
const DefaultJSONLimit = 2 << 20

type limitKey struct{}

// WithJSONLimit sets the limit for the requests that descend from ctx.
func WithJSONLimit(ctx context.Context, limit int64) context.Context {
	return context.WithValue(ctx, limitKey{}, limit)
}

// JSONLimit is the most bytes in a JSON body or frame of r.
func JSONLimit(r *http.Request) int64 {
	if limit, ok := r.Context().Value(limitKey{}).(int64); ok {
		return limit
	}
	return DefaultJSONLimit
}

// ReadJSON decodes the request's body into the struct that v points to. An empty body leaves it as it is.
func ReadJSON(w http.ResponseWriter, r *http.Request, v any) error {
	raw, err := ReadBody(w, r)
	if err != nil || len(raw) == 0 {
		return err
	}
	return DecodeJSON(raw, v)
}

// ReadBody reads a request's body, within the limit for JSON.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limit := JSONLimit(r)
	if r.ContentLength > limit {
		w.Header().Set("Connection", "close") // or net/http would wait for the body before it answers
		return nil, tooLarge(limit)
	}
	return ReadLimited(r.Body, limit)
}

// ReadLimited reads a JSON body or frame of at most limit bytes.
func ReadLimited(source io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(source, limit+1))
	if int64(len(raw)) > limit {
		return nil, tooLarge(limit)
	}
	return raw, err
}

func tooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "A JSON body or frame may hold %s, and this one is larger. "+
		"Upload long text as a file, or raise --max-json.", humanize.IBytes(uint64(limit)))
}

// DecodeJSON decodes one JSON object. It refuses what encoding/json would let pass with
// a loss: unknown fields, bytes that are not UTF-8, and anything after the object.
func DecodeJSON(raw []byte, v any) error {
	if !utf8.Valid(raw) {
		return fault.New(fault.Invalid, "The JSON is not UTF-8. Encode it as UTF-8 and send it again.")
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return explain(err)
	}
	if len(bytes.TrimSpace(raw[decoder.InputOffset():])) > 0 {
		return fault.New(fault.Invalid, "More follows the JSON object. Send one object at a time.")
	}
	return nil
}

func explain(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained { // by a field's own type
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fault.New(fault.Invalid, "The JSON must be an object, not %s.", mismatch.Value)
		}
		return fault.New(fault.Invalid, "The JSON field %q takes %s, not %.40s.", mismatch.Field, jsonKind(mismatch.Type), mismatch.Value)
	}
	if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok { // it has no error type
		return fault.New(fault.Invalid, "The JSON field %.100s is not known here. Check its spelling, or leave it out.", field)
	}
	return fault.New(fault.Invalid, "This is not valid JSON (%v). Send one JSON object.", err)
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a number"
	}
}

// WriteJSON answers with value. If that cannot be encoded, it has written nothing.
func WriteJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone needs no answer
	return nil
}
