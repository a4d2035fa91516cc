package protocol

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/route"
)

const (
	// maxBody is for a request with its files. Clients send all of a chat's photos again with each message.
	maxBody = 128 << 20
	// maxHeld is for all the requests that are in memory at once, beside those that are within the limit for JSON.
	maxHeld     = 2 * maxBody
	waitForRoom = time.Minute
)

var held = semaphore.NewWeighted(maxHeld)

// filePlace matches where either protocol has a file's data. Its group is the part.
var filePlace = regexp.MustCompile(`^(/messages/\d+/content/\d+)/(?:image_url/url|file/file_data|source/value)$`)

// filePlaceDepth spares the other strings a look at their place.
const filePlaceDepth = 6

// blob is a file's data, decoded.
type blob struct {
	mediaType string // if it came as a data URL
	content   []byte // nil once its request is released
	sum       [sha256.Size]byte
}

// blobs are the files of a request, by the JSON pointers of their parts.
type blobs map[string]*blob

// read decodes a request, and takes its files out on the way, so that only the rest is bound by the limit for JSON.
// It passes over unknown fields, as these protocols have many that mean nothing here.
// release must be called, at best as soon as the files are stored. It may be called again.
func read(w http.ResponseWriter, r *http.Request, into any) (files blobs, release func(), err error) {
	jsonLimit := route.JSONLimit(r)
	limit := max(maxBody, jsonLimit)
	if r.ContentLength > limit {
		w.Header().Set("Connection", "close") // or net/http would wait for the body before it answers
		return nil, nil, bodyTooLarge(limit)
	}
	body := &admittedBody{request: r, source: http.MaxBytesReader(w, r.Body, limit), free: jsonLimit}
	found := blobs{}
	release = sync.OnceFunc(func() {
		for _, file := range found {
			file.content = nil
		}
		held.Release(body.room)
	})
	rest, err := found.takeFrom(body, jsonLimit)
	if err == nil {
		_, err = io.Copy(io.Discard, body) // only after the body's end does net/http notice a client that hangs up
	}
	if err == nil {
		err = json.Unmarshal(rest, into)
	}
	if err != nil {
		release()
		return nil, nil, explainBody(err)
	}
	return found, release, nil
}

func bodyTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "A request may hold %s with its files in base64, those of earlier messages too. "+
		"Send smaller files, or begin a new chat.", humanize.IBytes(uint64(limit)))
}

func explainBody(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return bodyTooLarge(large.Limit)
	}
	if refusal, ok := errors.AsType[*route.Refusal](err); ok {
		return refusal
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	return fault.New(fault.Invalid, "The request is not the JSON that this protocol defines: %.300v.", err)
}

// takeFrom copies one JSON value, with an empty string in the place of each file's data.
func (b blobs) takeFrom(source io.Reader, limit int64) ([]byte, error) {
	var rest bytes.Buffer
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)} // as encoding/json is
	decoder, encoder := jsontext.NewDecoder(source, lenient...), jsontext.NewEncoder(&rest, lenient...)
	for {
		var err error
		if kind := decoder.PeekKind(); kind == '"' || kind == '0' {
			err = b.copyValue(decoder, encoder, limit)
		} else {
			err = copyToken(decoder, encoder)
		}
		switch {
		case err != nil:
			return nil, err
		case encoder.OutputOffset() > limit:
			return nil, textTooLarge(limit)
		case decoder.StackDepth() == 0:
			return rest.Bytes(), nil
		}
	}
}

func textTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "Beside its files, a request may hold %s, and this one is larger. "+
		"Send long text as a file, or raise --max-json.", humanize.IBytes(uint64(limit)))
}

func copyToken(decoder *jsontext.Decoder, encoder *jsontext.Encoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	return encoder.WriteToken(token)
}

// copyValue copies a string or a number, which may be of any length.
func (b blobs) copyValue(decoder *jsontext.Decoder, encoder *jsontext.Encoder, limit int64) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	_, position := decoder.StackIndex(decoder.StackDepth()) // names and values take turns
	if decoder.StackDepth() == filePlaceDepth && position%2 == 0 && value.Kind() == '"' {
		if place := filePlace.FindStringSubmatch(string(decoder.StackPointer())); place != nil {
			if file := decodeBlob(value); file != nil {
				b[place[1]] = file
			}
			return encoder.WriteToken(jsontext.String(""))
		}
	}
	if int64(len(value)) > limit {
		return textTooLarge(limit)
	}
	return encoder.WriteValue(value)
}

// decodeBlob reads a JSON string of base64, or of a data URL with that. It returns nil for anything else.
func decodeBlob(quoted []byte) *blob {
	data := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(data, '\\') >= 0 {
		data, _ = jsontext.AppendUnquote(nil, quoted) // what is not UTF-8 is no base64 either
	}
	file := &blob{}
	if head, rest, isURL := bytes.Cut(data, []byte(";base64,")); isURL {
		file.mediaType, data = string(bytes.TrimPrefix(head[:min(len(head), 200)], []byte("data:"))), rest
	}
	content, err := base64.StdEncoding.AppendDecode(nil, data)
	if err != nil || len(content) == 0 {
		return nil
	}
	file.content, file.sum = content, sha256.Sum256(content)
	return file
}

// admittedBody waits for room in memory once a body has turned out to be large.
type admittedBody struct {
	request *http.Request
	source  io.Reader
	free    int64 // bytes that need no room yet
	room    int64 // taken from held
}

func (b *admittedBody) Read(p []byte) (int, error) {
	if b.free < 0 && b.room == 0 {
		need := int64(maxBody)
		if b.request.ContentLength > 0 {
			need = min(b.request.ContentLength, maxHeld)
		}
		ctx, cancel := context.WithTimeout(b.request.Context(), waitForRoom)
		defer cancel()
		if held.Acquire(ctx, need) != nil {
			return 0, fault.New(fault.Unavailable, "The server is taking in too many large requests. Try again in a moment.")
		}
		b.room = need
	}
	n, err := b.source.Read(p)
	b.free -= int64(n)
	return n, err
}
