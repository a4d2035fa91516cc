package server_test

import (
	"compress/gzip"
	"io"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server"
	"github.com/werkbank/werkbank/server/servertest"
)

var (
	linkedAsset = regexp.MustCompile(`(?:href|src)="(/static/[^"]+\.(?:css|js))"`)
	// staticImport leaves out import(…), which loads on demand.
	staticImport = regexp.MustCompile(`(?:from|import) ?"(\./[^"]+)"`)
)

// weigh adds the size of an asset as it is sent, and of all that it imports.
func (p *program) weigh(address string, sizes map[string]int) {
	if sizes[address] > 0 {
		return
	}
	got := p.Do("GET", address, "", "Accept-Encoding", "gzip")
	got.expect(p.t, 200, "")
	sizes[address] = len(got.Body)
	unpacked, err := gzip.NewReader(strings.NewReader(got.Body))
	must(p.t, err)
	source, err := io.ReadAll(unpacked)
	must(p.t, err)
	for _, found := range staticImport.FindAllSubmatch(source, -1) {
		p.weigh(path.Join(path.Dir(address), string(found[1])), sizes)
	}
}

func TestEveryPageOpensWithUnder60KBOfStylesAndScripts(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	p.publish("desk", "{prompt: Help.}")
	p.API("PUT", "/libraries/desk", "{}", nil)
	fill := strings.NewReplacer("{id}", p.NewConversation(), "{name}", "desk", "{$}", "")
	files := map[string]int{}
	for _, pattern := range server.Patterns() {
		address, isGet := strings.CutPrefix(fill.Replace(pattern), "GET ")
		if !isGet || strings.Contains(address, "/v1/") || strings.Contains(address, "{") {
			continue
		}
		sizes, total := map[string]int{}, 0
		for _, found := range linkedAsset.FindAllStringSubmatch(p.Do("GET", address, "").Body, -1) {
			p.weigh(found[1], sizes)
		}
		for _, size := range sizes {
			total += size
		}
		if files[pattern] = len(sizes); total >= 60_000 {
			t.Errorf("%s loads %d bytes", pattern, total)
		} else if total > 0 {
			t.Logf("%s loads %d bytes in %d files", pattern, total, len(sizes))
		}
	}
	if files["GET /c/{id}"] < 30 || files["GET /libraries/{name}"] < 20 {
		t.Errorf("the imports were not followed: %v", files)
	}
}
