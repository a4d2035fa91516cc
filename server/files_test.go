package server_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestFilesKeepTheirNames(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	id := p.NewConversation()
	names := []string{"売上_今週.txt", "売上_先週.txt", `50% "off"; a+b #1?.txt`}
	for i, name := range names {
		p.Upload(id, "/uploads/"+name, fmt.Sprint("content ", i))
	}
	listed := p.filePaths(id)
	for i, name := range names {
		if !slices.Contains(listed, "/uploads/"+name) {
			t.Errorf("%s is not among %q", name, listed)
		}
		got := p.Do("GET", conversationPath(id)+"/files/uploads/"+url.PathEscape(name), "")
		got.expect(t, 200, fmt.Sprint("content ", i))
		kind, parameters, err := mime.ParseMediaType(got.Header.Get("Content-Disposition"))
		if err != nil || kind != "attachment" || parameters["filename"] != name {
			t.Errorf("%s downloads as %q", name, got.Header.Get("Content-Disposition"))
		}
	}
	p.ask(id, "Compare them.", "completed")
	if told := model.Steps()[0].Text(); !strings.Contains(told, names[0]) || !strings.Contains(told, names[1]) || strings.Contains(told, "content 0") {
		t.Errorf("the model should hear both names and no content:\n%s", told)
	}
}

func TestFilesAreNeverActiveContent(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	id := p.NewConversation()
	for name, content := range map[string]string{
		"a.html": "<!doctype html><script>alert(1)</script>",
		"a.svg":  `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`,
		"a.js":   "alert(1)",
	} {
		p.Upload(id, "/"+name, content)
		header := p.Do("GET", conversationPath(id)+"/files/"+name, "").Header
		for field, want := range map[string]string{
			"Content-Type":            "application/octet-stream",
			"Content-Disposition":     "attachment",
			"X-Content-Type-Options":  "nosniff",
			"Content-Security-Policy": "sandbox",
		} {
			if got := header.Get(field); !strings.HasPrefix(got, want) {
				t.Errorf("%s has %s: %s, want %s", name, field, got, want)
			}
		}
	}
}

func TestLargeFileComesBackWholeAndInRanges(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	id := p.NewConversation()
	content := make([]byte, 9<<20+17)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(content)
	p.Upload(id, "/noise.bin", string(content))

	path := conversationPath(id) + "/files/noise.bin"
	whole := p.Do("GET", path, "")
	if whole.Body != string(content) || whole.Header.Get("ETag") != fmt.Sprintf(`"%x"`, sha256.Sum256(content)) {
		t.Errorf("got %d of %d bytes, with the ETag %s", len(whole.Body), len(content), whole.Header.Get("ETag"))
	}
	if part := p.Do("GET", path, "", "Range", "bytes=262000-4200000"); part.Body != string(content[262000:4200001]) {
		t.Errorf("the range answered %d with %d other bytes", part.Status, len(part.Body))
	}
}

func TestFailedUploadLeavesNothing(t *testing.T) {
	t.Parallel()
	const megabyte = 1 << 20
	filler := strings.Repeat("x", megabyte)
	for _, c := range []struct {
		name, flag, framing string
		send                func(rawRequest)
		status              int
		part                string
	}{
		{"declared too large, refused before the body", "--max-upload=1MB", fmt.Sprint("Content-Length: ", megabyte+1), func(rawRequest) {}, 413, "--max-upload"},
		{"declared too large, sent regardless", "--max-upload=1MB", fmt.Sprint("Content-Length: ", 16*megabyte), func(r rawRequest) {
			r.write(strings.Repeat(filler, 16))
		}, 413, "--max-upload"},
		{"turns out too large", "--max-upload=1MB", "Transfer-Encoding: chunked", func(r rawRequest) {
			r.write(fmt.Sprintf("%x\r\n%sx\r\n0\r\n\r\n", megabyte+1, filler))
		}, 413, ""},
		{"fills the workspace", "--max-workspace=1MB", fmt.Sprint("Content-Length: ", megabyte), func(r rawRequest) { r.write(filler) }, 413, "workspace"},
		{"cut off halfway", "--max-upload=2MB", fmt.Sprint("Content-Length: ", 2*megabyte), func(r rawRequest) {
			r.write(filler)
			_ = r.CloseWrite()
		}, 400, "cut off"},
		{"cut off between chunks", "--max-upload=2MB", "Transfer-Encoding: chunked", func(r rawRequest) {
			r.write("4\r\nhalf\r\n")
			_ = r.CloseWrite()
		}, 400, "cut off"},
		{"stalls", "--upload-idle-timeout=1s", "Content-Length: 100", func(r rawRequest) { r.write("half") }, 408, "1s"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := startServer(t, nil, c.flag)
			id := p.NewConversation()
			p.Upload(id, "/old.txt", "as it was")
			for _, name := range []string{"old.txt", "new.txt"} {
				request := p.beginPut(conversationPath(id)+"/files/"+name, c.framing)
				c.send(request)
				request.answer().expect(t, c.status, c.part)
			}
			if paths, events := p.filePaths(id), p.Events(id); len(paths) != 1 || len(events) != 2 {
				t.Errorf("the workspace has %v and the log %s", paths, jsonText(events))
			}
			p.Do("GET", conversationPath(id)+"/files/old.txt", "").expect(t, 200, "as it was")
		})
	}
}

func TestUploadMayReachItsLimit(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil, "--max-upload", "1KB", "--max-files", "1")
	p.play(t, p.NewConversation(), []scenario{
		{"at the limit", "PUT {c}/files/a", strings.Repeat("x", 1024), nil, 201, `"size":1024`},
		{"a byte more", "PUT {c}/files/a", strings.Repeat("x", 1025), nil, 413, "--max-upload"},
		{"a file more", "PUT {c}/files/b", "x", nil, 413, "file"},
	})
}

func TestPurgeDestroysEveryVersionOnDisk(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	id := p.NewConversation()
	p.Upload(id, "/secret.txt", "Okapi-7431, first version")
	p.Upload(id, "/secret.txt", "Okapi-7431, second version")
	p.Upload(id, "/other.txt", "stays")
	onDisk := func() (found bool) {
		p.Kill() // Windows does not let a locked file be read
		defer p.Start()
		must(t, filepath.WalkDir(p.Data, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			found = found || bytes.Contains(content, []byte("Okapi-7431"))
			return err
		}))
		return found
	}
	if !onDisk() {
		t.Fatal("the test cannot see the content even before the purge")
	}
	p.API("DELETE", "/conversations/"+id+"/files/secret.txt?purge=true", "", nil)
	if onDisk() {
		t.Error("the content is still in the data folder")
	}
	p.Do("GET", conversationPath(id)+"/files/other.txt", "").expect(t, 200, "stays")
}
