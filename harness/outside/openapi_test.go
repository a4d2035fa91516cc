package outside

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

const shop = `
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "/{v}", variables: {v: {default: v1}}}]
paths:
  /items/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: items.get
      summary: Gets an item.
      parameters:
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: f, in: query, style: deepObject, schema: {type: object}}
        - {name: rest, in: query, schema: {type: object}}
        - {name: X-Trace, in: header, schema: {type: string}}
        - {name: x_key, in: header, required: true, schema: {type: string}}
        - {name: Host, in: header, schema: {type: string}}
        - {name: authorization, in: header, schema: {type: string}}
    put:
      requestBody: {content: {application/json: {schema: {type: object, properties: {id: {type: string}}}}}}
  /trees:
    post:
      operationId: plant
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Tree"}}}}
  /form:
    post:
      operationId: form
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {a: {type: string}}}}}}
  /upload:
    post:
      operationId: upload
      requestBody: {content: {multipart/form-data: {schema: {properties: {note: {type: string}, file: {type: string, format: binary}}}}}}
    put:
      operationId: raw
      requestBody: {content: {application/octet-stream: {}}}
components:
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
  schemas:
    Tree:
      type: object
      required: [serial, height]
      properties:
        serial: {type: string, readOnly: true}
        height: {type: number, minimum: 0, exclusiveMinimum: true}
        name: {type: string, nullable: true, pattern: "^(?!x)"}
        photo: {type: string, format: binary}
        children: {type: array, items: {$ref: "#/components/schemas/Tree"}}
`

func TestNullableMeansNullWhereverItStands(t *testing.T) {
	b := newBench(t, nil)
	address := b.serve(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	document := `{"openapi":"3.0.3","info":{"title":"t","version":"1"},"components":{"schemas":{"Owner":{"type":"object"}}},
		"paths":{"/":{"patch":{"operationId":"set","responses":{},"requestBody":{"content":{"application/json":{"schema":{"properties":{
			"due":{"type":"string","nullable":true},"state":{"type":"string","enum":["open"],"nullable":true},
			"owner":{"nullable":true,"allOf":[{"$ref":"#/components/schemas/Owner"}]}}}}}}}}}}`
	set := b.operation(spec.Tool{Name: "s", Type: spec.OpenAPI, URL: address, Document: []byte(document)}, "s_set")
	b.says(set, `{"due":null,"owner":null,"state":null}`, `{"due":null,"owner":null,"state":null}`)
}

func TestOpenAPIOperations(t *testing.T) {
	b := newBench(t, nil)
	var fetches atomic.Int32
	base := b.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/shop.yaml" {
			mirror(w, r)
		} else if fetches.Add(1) == 1 {
			_, _ = io.WriteString(w, shop)
		}
	})
	group := spec.Tool{Name: "shop", Type: spec.OpenAPI, Document: text.JSON(base + "/shop.yaml"), Headers: signed}
	get, plant := b.operation(group, "shop_items_get"), b.operation(group, "shop_plant")
	b.says(get, `{"id":"a/b","tags":["x","y"],"ids":[1,2],"f":{"k":1},"rest":{"ids":9,"z":0},"X-Trace":"7"}`,
		"GET /v1/items/a%2Fb?f%5Bk%5D=1&ids=1%2C2&tags=x&tags=y&z=0 [] key=true trace=7")
	b.says(get, `{"id":"1","X-Trace":"a\r\nHost: b"}`, "failed", "line break")
	for _, header := range []string{"x_key", "Host", "authorization"} {
		b.says(get, `{"id":"1","`+header+`":"x"}`, "failed", "not allowed")
	}
	b.says(b.operation(group, "shop_put_items_id"), `{"id":"1","body":{"id":"2"}}`, "PUT /v1/items/1 [application/json]", `{"id":"2"}`)
	b.says(plant, `{"height":1,"name":null,"children":[{"height":2,"children":[{"height":3,"photo":"/uploads/a.txt"}]}]}`,
		`"photo":"R3LDvMOfZQ=="`, `"name":null`)
	b.says(plant, `{"height":1,"children":[{"height":2,"children":[{"height":0}]}]}`, "failed: children.0.children.0.height")
	b.says(b.operation(group, "shop_form"), `{"a":"b c"}`, "["+formType+"]", "a=b+c")
	b.says(b.operation(group, "shop_upload"), `{"note":"hi","file":"/uploads/a.txt"}`, "["+multipartType+"]", `filename="a.txt"`,
		"\r\nGrüße\r\n", "\r\nhi\r\n")
	b.says(b.operation(group, "shop_raw"), `{"body":"/uploads/a.txt"}`, "["+binaryType+"]", "\nGrüße")
	if fetches.Load() != 1 || !get.Repeatable || plant.Repeatable || get.Description != "Gets an item." {
		t.Errorf("%d fetches; %+v", fetches.Load(), get)
	}
	l, _ := b.client.listOf(group)
	l.expires = time.Unix(1, 0)
	if b.operation(group, "shop_plant"); fetches.Load() != 2 {
		t.Errorf("an old list led to %d fetches in all", fetches.Load())
	}
}

func inline(paths, components string) json.RawMessage {
	return json.RawMessage(`{"openapi":"3.1.0","info":{"title":"t","version":"1"},"paths":{` + paths + `},"components":{"schemas":{` +
		components + `}}}`)
}

func TestOperationNames(t *testing.T) {
	b := newBench(t, nil)
	var paths []string
	long := strings.Repeat("long", 30)
	for i, id := range []string{"a.b", "a b", "a_b", "a_b", long + "1", long + "2", "größe", "日本"} {
		paths = append(paths, fmt.Sprintf(`"/%d":{"get":{"operationId":%q}}`, i, id))
	}
	group := spec.Tool{Name: "g", Type: spec.OpenAPI, URL: b.serve(mirror) + "/base/", Document: inline(strings.Join(paths, ","), "")}
	operations, err := b.client.Operations(t.Context(), group)
	names := map[string]bool{}
	for _, o := range operations {
		if regexp.MustCompile(`^g_[\w-]{0,62}$`).MatchString(o.Name) {
			names[o.Name] = true
		}
	}
	if len(names) != len(paths) {
		t.Errorf("the valid names are %v: %v", names, err)
	}
	b.says(b.operation(group, "g_a_b"), `{}`, "GET /base/2 ")
	group.Operations = []string{"a.b"}
	if picked, err := b.client.Operations(t.Context(), group); len(picked) != 1 || picked[0].Name != operations[0].Name {
		t.Errorf("picked %v: %v", picked, err)
	}
	group.Operations = []string{"a.b", "grösse"}
	if _, err := b.client.Operations(t.Context(), group); !strings.HasPrefix(fmt.Sprint(err), "operations[1]: ") {
		t.Errorf("got %v", err)
	}
}

const postsA = `"/":{"post":{"operationId":"a","requestBody":{"content":{"application/json":{"schema":{"$ref":%q}}}}}}`

func TestOtherDocumentsAreNeverLoaded(t *testing.T) {
	b := newBench(t, nil)
	base := b.serve(func(http.ResponseWriter, *http.Request) { t.Error("a reference was fetched") })
	file := filepath.Join(t.TempDir(), "s.json")
	if err := os.WriteFile(file, []byte(anyObject), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, reference := range []string{base + "/s.json", base + "/s.json#/a", file, "file://" + file} {
		_, err := b.client.Operations(t.Context(),
			spec.Tool{Name: "g", Type: spec.OpenAPI, URL: base, Document: inline(fmt.Sprintf(postsA, reference), "")})
		if !strings.HasPrefix(fmt.Sprint(err), "document: ") || !strings.Contains(err.Error(), "never loaded") {
			t.Errorf("%s: %v", reference, err)
		}
	}
}

func TestReferencesThatFanOutStaySmall(t *testing.T) {
	b := newBench(t, nil)
	components := []string{`"s40":{"type":"integer","exclusiveMinimum":3}`}
	for i := range 40 {
		components = append(components,
			fmt.Sprintf(`"s%d":{"properties":{"l":{"$ref":"#/components/schemas/s%d"},"r":{"$ref":"#/components/schemas/s%[2]d"}}}`, i,
				i+1))
	}
	o := b.operation(spec.Tool{Name: "g", Type: spec.OpenAPI, URL: b.serve(mirror),
		Document: inline(fmt.Sprintf(postsA, "#/components/schemas/s0"), strings.Join(components, ","))}, "g_a")
	if len(o.Schema) > 20_000 {
		t.Errorf("the schema has %d bytes", len(o.Schema))
	}
	b.says(o, strings.Repeat(`{"r":`, 40)+"4"+strings.Repeat("}", 40), "POST")
	b.says(o, strings.Repeat(`{"r":`, 40)+"3"+strings.Repeat("}", 40), "failed", "exclusiveMinimum")
}

func TestADocumentElsewhereGetsNoHeaders(t *testing.T) {
	b := newBench(t, nil)
	document := b.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "" {
			t.Error("the document's host got the key")
		}
		_, _ = io.WriteString(w, strings.Replace(shop, `"/{v}"`, `"http://localhost:1"`, 1))
	})
	group := spec.Tool{Name: "shop", Type: spec.OpenAPI, URL: b.serve(mirror), Document: text.JSON(document), Headers: signed}
	b.says(b.operation(group, "shop_form"), `{}`, "POST /form [] key=true")
	group.URL, group.Headers = "", map[string]string{"X-Key": "{{secret.port}}"}
	if _, err := b.client.Operations(t.Context(), group); !strings.Contains(fmt.Sprint(err), "not bound to localhost:1") {
		t.Errorf("got %v", err)
	}
}
