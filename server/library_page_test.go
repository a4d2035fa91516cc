package server_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

var (
	listedName = regexp.MustCompile(`<bdi class="name">([^<]*)</bdi>`)
	nextPage   = regexp.MustCompile(`href="([^"]*)" rel="next"`)
)

func TestALibrarysPagesListEachFileAndFolderOnce(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	p.API("PUT", "/libraries/many", "{}", nil)
	var members, want []string
	for i := range 99 {
		members, want = append(members, fmt.Sprintf("a %02d.txt", i), "text"), append(want, fmt.Sprintf("a %02d.txt", i))
	}
	for i := range 60 { // this folder ends the first page
		members = append(members, fmt.Sprintf("b & c/%d/😀.txt", i), "text")
	}
	members, want = append(members, "b & c0.txt", "text", "d/e.txt", "text"), append(want, "b & c", "b & c0.txt", "d")
	p.shelve("many", "/all.zip", zipOf(t, members...))
	listed := func(query string) (names []string, pages int) {
		for query != "" {
			page := p.Do("GET", "/libraries/many"+html.UnescapeString(query), "").Body
			for _, found := range listedName.FindAllStringSubmatch(page, -1) {
				names = append(names, html.UnescapeString(found[1]))
			}
			if query, pages = "", pages+1; nextPage.MatchString(page) {
				query = nextPage.FindStringSubmatch(page)[1]
			}
		}
		return names, pages
	}
	if names, pages := listed("?folder=all/"); !slices.Equal(names, want) || pages != 2 {
		t.Errorf("%d pages list %q", pages, names)
	}
	if names, _ := listed("?folder=all.zip"); len(names) > 0 {
		t.Errorf("a file, taken for a folder, lists %q", names)
	}
	p.API("DELETE", "/libraries/many/files/all.zip", "", nil)
	if names, _ := listed("?show=deleted"); len(slices.Compact(names)) != len(members)/2+1 {
		t.Errorf("the deleted files are %q", names)
	}
}

func TestAFileFromAnArchiveStaysWithItWhenGivenAnEncoding(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t))
	p.API("PUT", "/libraries/old", "{}", nil)
	p.shelve("old", "/all.zip", zipOf(t, "a.txt", "Gr\xfc\xdfe", "b.html", "<html><meta charset=utf-8><p>K\xe4se</p></html>"))
	for name, word := range map[string]string{"a.txt": "Grüße", "b.html": "Käse"} {
		p.Do("POST", "/libraries/old/encoding", `{"path": "/library/old/all/`+name+`", "encoding": "windows-1252"}`).expect(t, 204, "")
		eventually(t, name+" is found", func() bool { return strings.Contains(p.hits("old", word), name) })
	}
	p.API("DELETE", "/libraries/old/files/all.zip", "", nil)
	holds(t, p.Do("GET", "/api/v1/libraries/old/files", "").Body, "!a.txt", "!b.html")
}
