package api

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/http"
	"strings"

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
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); !strings.HasSuffix(kind, "yaml") {
		var fields map[string]json.RawMessage // Parse would take broken JSON for YAML
		if err := route.DecodeJSON(document, &fields); err != nil {
			return nil, err
		} else if fields == nil {
			return nil, errNoDefinition
		}
	}
	return spec.Parse(document, headKeys...)
}
