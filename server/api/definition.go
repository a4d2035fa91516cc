package api

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/server/route"
)

// headKeys are agentHead's. They are dropped, so that what a GET gave can be put back, under any name.
var headKeys = []string{"name", "source", "version"}

var errNoDefinition = fault.New(fault.Invalid, `The request has no definition. Send one, such as {"prompt": "You review contracts."}.`)

func readDefinition(w http.ResponseWriter, r *http.Request) (*spec.Definition, error) {
	document, err := route.ReadBody(w, r)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(document)) == 0 { // more likely a slip than a wish to empty the draft
		return nil, errNoDefinition
	}
	withoutHead := jsonWithoutHead
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); strings.HasSuffix(kind, "yaml") {
		withoutHead = yamlWithoutHead
	}
	if document, err = withoutHead(document); err != nil {
		return nil, err
	}
	return spec.Parse(document)
}

func jsonWithoutHead(document []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := route.DecodeJSON(document, &fields); err != nil {
		return nil, err
	}
	all := len(fields)
	for _, key := range headKeys {
		delete(fields, key)
	}
	switch {
	case fields == nil:
		return nil, errNoDefinition
	case len(fields) == all:
		return document, nil
	}
	return json.Marshal(fields)
}

// yamlWithoutHead leaves a document as it is unless it has a head, so that an error's line is the sender's.
func yamlWithoutHead(document []byte) ([]byte, error) {
	var root yaml.Node
	readable := yaml.Unmarshal(document, &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode
	if !readable {
		return document, nil // the definition's own parser says what is wrong
	}
	fields := root.Content[0]
	var kept []*yaml.Node
	for pair := range slices.Chunk(fields.Content, 2) {
		if !slices.Contains(headKeys, pair[0].Value) {
			kept = append(kept, pair...)
		}
	}
	if len(kept) == len(fields.Content) {
		return document, nil
	}
	fields.Content = kept
	return yaml.Marshal(fields)
}
