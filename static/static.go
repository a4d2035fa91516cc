// Package static owns the page's style sheets, ES modules and icon. They are written by hand,
// embedded as they are, and served, scripts without their comments, under a path that changes whenever one of them does.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/tdewolff/minify/v2/js"
)

//go:embed assets
var embedded embed.FS

// The types are spelled out because package mime asks the host, and some hosts call JavaScript plain text.
var mediaTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

type asset struct {
	plain   []byte
	gzipped func() []byte
}

type bundle struct {
	version string
	assets  map[string]asset
}

var load = sync.OnceValue(func() bundle {
	assets := make(map[string]asset)
	hash := sha256.New()
	err := fs.WalkDir(embedded, "assets", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := embedded.ReadFile(name)
		fmt.Fprintf(hash, "%s %d %s", name, len(content), content)
		packed := sync.OnceValue(func() []byte { return compress(minified(name, content)) })
		assets[strings.TrimPrefix(name, "assets/")] = asset{content, packed}
		return err
	})
	if err != nil {
		panic(err) // embedded files are always readable
	}
	return bundle{fmt.Sprintf("%x", hash.Sum(nil)[:6]), assets}
})

// minified leaves a script's comments and types off the wire. A client that takes no gzip gets the source.
func minified(name string, content []byte) []byte {
	if path.Ext(name) != ".js" {
		return content
	}
	var out bytes.Buffer
	minifier := js.Minifier{KeepVarNames: true} // so that a stack trace can be read
	if err := minifier.Minify(nil, &out, bytes.NewBuffer(bytes.Clone(content)), nil); err != nil {
		return content // the browser will name the mistake better
	}
	return out.Bytes()
}

func compress(content []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is valid
	_, _ = w.Write(content)                                 // a Buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

// Path is the URL path at which Handler serves an asset such as "js/main.js".
// The version is a folder, so that the modules' relative imports carry it too.
func Path(name string) string {
	return "/static/" + load().version + "/" + name
}

// Handler serves the paths that Path returns, which browsers may keep for good.
// It needs no sign-in: the assets are the same for everybody.
func Handler() http.Handler {
	return http.HandlerFunc(serve)
}

func serve(w http.ResponseWriter, r *http.Request) {
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
	found, ok := load().assets[name]
	if !ok || version != load().version {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", mediaTypes[path.Ext(name)])
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Add("Vary", "Accept-Encoding")
	content := found.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		content = found.gzipped()
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}
