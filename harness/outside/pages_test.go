package outside

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

// answering is a GET tool whose service always gives this.
func (b *bench) answering(code int, body string, headers ...string) tool.Outside {
	address := b.serve(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Add(headers[i], headers[i+1])
		}
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	})
	return b.http(spec.Tool{Method: "GET", URL: address})
}

func TestWhatHeadersAndFieldsSayIsNoted(t *testing.T) {
	b := newBench(t, nil)
	for _, c := range []struct {
		operation tool.Outside
		want      string
	}{
		{b.answering(200, `[1]`, "Link", `</a,b?page=1>; rel="prev first", </e?page=3>; title="x, y"; REL=next`),
			`t: ` + onePage + ` For all pages in one list, give all_pages: true. Link: </e?page=3>; rel="next"`},
		{b.answering(200, `[1]`, "X-Total-Count", "263"), `t: ` + onePage + ` X-Total-Count: 263`},
		{b.answering(200, `[1]`, "X-Total-Count", "1"), `t: X-Total-Count: 1`},
		{b.answering(200, `[1]`, "Content-Range", "0-0/9"), `t: ` + onePage + ` Content-Range: 0-0/9`},
		{b.answering(200, `[1]`, "X-Ms-Continuation", "abc"), `t: ` + onePage + ` X-Ms-Continuation: abc`},
		{b.answering(201, ``, "Location", "/e/7?key="+url.QueryEscape(token)), `t: Location: /e/7?key=[secret]`},
		{b.answering(201, ``, "Location", "/e/7?api_key=b%2F1"), `t: Location: /e/7?api_key=[secret]`},
		{b.answering(202, `{}`), `t: The service answered HTTP 202 Accepted: the work may not be done yet.`},
		{b.answering(200, `[1]`, "X-Next-Page", "", "X-Account", "a", "X-Ratelimit-Count", "9", "Set-Cookie", "a=b"), ``},
		{b.answering(200, `{"data":[1],"has_more":true}`), `t: ` + onePage + ` See its has_more.`},
		{b.answering(200, `{"issues":[1],"startAt":0,"total":9}`), `t: ` + onePage + ` See its total.`},
		{b.answering(200, `{"data":[1],"has_more":false,"meta":{"next_cursor":null,"total_count":1}}`), ``},
		{b.answering(200, `{"lines":[1],"total":119}`), ``},
	} {
		env := &tool.Env{Files: b.files, FromCode: true, Bound: []byte(`{"api_key":"b/1"}`), Secret: []string{"api_key"}}
		result, err := c.operation.Run(t.Context(), env, json.RawMessage(`{}`))
		if got := strings.Join(result.Notes, "\n"); got != c.want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
	b.says(b.answering(429, "Slow down.", "Retry-After", "30"), `{}`, "failed: ", "Slow down.", "Retry-After: 30")
}

func TestAllPagesFollowsLinksWithinTheDestination(t *testing.T) {
	b := newBench(t, nil)
	address := b.serve(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if r.Header.Get("X-Key") != token || query.Get("v") != "2" || query.Get("tenant") != "7" || query.Has(allPages) {
			http.Error(w, r.RequestURI, http.StatusForbidden)
			return
		}
		page, _ := strconv.Atoi(query.Get("page"))
		if page < 2 {
			w.Header().Set("Link", fmt.Sprintf(`</more?page=%d>; rel="next"`, page+1))
		}
		w.Header().Set("X-Total-Count", "3")
		fmt.Fprintf(w, `[123456789012345678%d]`, page)
	})
	list := b.http(spec.Tool{Method: "GET", URL: address + "/entries?v=2", Headers: signed})
	result, err := list.Run(t.Context(), &tool.Env{Bound: []byte(`{"tenant":7}`)}, json.RawMessage(`{"all_pages":true,"tenant":7}`))
	if want := `[1234567890123456780,1234567890123456781,1234567890123456782]`; result.Text != want || result.Notes != nil || err != nil {
		t.Errorf("got %+v, %v", result, err)
	}

	const all = `{"all_pages":true}`
	elsewhere := b.serve(func(http.ResponseWriter, *http.Request) { t.Error("another host was called") })
	b.says(b.answering(200, `[1]`, "Link", "<"+elsewhere+">; rel=next"), all, "failed: ", "leads away")
	b.says(b.answering(200, `{"value":[1],"@odata.nextLink":"/?skip=1"}`), all, "failed: Page 2 links back")
	unlinked := b.says(b.answering(200, `[1]`, "X-Total-Count", "9"), all, "[1]")
	if !strings.Contains(unlinked.Told(), "may not be the whole") {
		t.Errorf("got %q", unlinked.Told())
	}
}

func TestAcceptIsSent(t *testing.T) {
	b := newBench(t, nil)
	address := b.serve(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "<", r.Header.Get("Accept"), ">") })
	b.says(b.http(spec.Tool{URL: address}), `{}`, "<application/json, */*;q=0.8>")
	b.says(b.http(spec.Tool{URL: address, Headers: map[string]string{"accept": "text/csv"}}), `{}`, "<text/csv>")
	document := `{"openapi":"3.0.3","info":{"title":"t","version":"1"},"paths":{"/":{"get":{"operationId":"get","responses":{
		"200":{"description":"","content":{"application/xml":{},"application/vnd.api+json":{}}},
		"404":{"description":"","content":{"application/json":{}}}}}}}}`
	get := b.operation(spec.Tool{Name: "s", Type: spec.OpenAPI, URL: address, Document: []byte(document)}, "s_get")
	b.says(get, `{"all_pages":true}`, "<application/vnd.api+json, */*;q=0.8>")
}

func TestReadOnlyIsNotDemandedAcrossAllOf(t *testing.T) {
	b := newBench(t, nil)
	address := b.serve(mirror)
	const base = `{"$ref":"#/components/schemas/Base"}`
	for _, body := range []string{
		`{"allOf":[` + base + `,{"required":["id","name"]}]}`,
		`{"allOf":[{"allOf":[` + base + `]}],"required":["id","name"]}`,
		`{"allOf":[{"required":["id","name"],"properties":{"id":{"type":"integer"}}},{"properties":{"id":{"readOnly":true}}}]}`,
		`{"allOf":[` + base + `],"oneOf":[{"required":["id","name"]},{"required":["id","code"]}]}`,
		`{"allOf":[{"required":["id","name"],"properties":{"id":{"allOf":[{"$ref":"#/components/schemas/Id"}]}}}]}`,
	} {
		document := `{"openapi":"3.0.3","info":{"title":"t","version":"1"},"components":{"schemas":{"Id":{"type":"integer","readOnly":true},
			"Base":{"type":"object","properties":{"id":{"$ref":"#/components/schemas/Id"},"name":{"type":"string"}}}}},
			"paths":{"/":{"post":{"operationId":"add","responses":{},
				"requestBody":{"content":{"application/json":{"schema":` + body + `}}}}}}}`
		add := b.operation(spec.Tool{Name: "s", Type: spec.OpenAPI, URL: address, Document: []byte(document)}, "s_add")
		b.says(add, `{"body":{"name":"a"}}`, "POST /", `{"name":"a"}`)
		b.says(add, `{"body":{}}`, "failed: ")
		if strings.Contains(string(add.Schema), `"id"`) {
			t.Errorf("id is offered in %s", add.Schema)
		}
	}
}
