package index

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

var documents = flag.Int("documents", 500, "the size of BenchmarkLibrary, in documents of ten pages")

// author writes a made-up language whose words are as frequent as Zipf's law says of real ones, and the rarer the longer.
type author struct {
	*rand.Rand
	zipf  *rand.Zipf
	words []string
	topic []int // words that the document at hand keeps coming back to
}

func newAuthor() *author {
	const vocabulary = 500_000
	a := &author{Rand: rand.New(rand.NewPCG(1, 1))}
	a.zipf = rand.NewZipf(a.Rand, 1.15, 2.7, vocabulary-1)
	a.words = strings.Fields("the of and to in a is that for it as with be by on not or this are from at which shall any")
	starts, vowels := strings.Fields("b c d f g h l m n p r s t v w st pr th con re"), strings.Fields("a e i o u ea ou er in an")
	endings := []string{"", "", "", "", "s", "ed", "ing", "ion", "ly", "ment"}
	for len(a.words) < vocabulary {
		var word strings.Builder
		for reach := 1; reach < len(a.words); reach *= 60 + a.IntN(200) {
			word.WriteString(starts[a.IntN(len(starts))] + vowels[a.IntN(len(vowels))])
		}
		a.words = append(a.words, word.String()+endings[a.IntN(len(endings))])
	}
	a.newTopic()
	return a
}

func (a *author) newTopic() {
	a.topic = nil
	for range 100 {
		a.topic = append(a.topic, 100+a.IntN(1+a.IntN(20_000)))
	}
}

// prose has lines of about 90 characters, as a PDF's text has.
func (a *author) prose(size int) string {
	var text strings.Builder
	for line := 0; text.Len() < size; {
		for i, length := 0, 8+a.IntN(25); i < length; i++ {
			word := a.words[a.zipf.Uint64()]
			switch chance := a.IntN(100); {
			case i == 0:
				word = strings.ToUpper(word[:1]) + word[1:]
			case chance < 8:
				word = a.words[a.topic[a.IntN(len(a.topic))]]
			case chance < 10:
				word = fmt.Sprint(a.IntN(1 + a.IntN(10_000)))
			}
			if i == length-1 {
				word += "."
			}
			if text.WriteString(word); text.Len()-line > 90 {
				text.WriteByte('\n')
				line = text.Len()
			} else {
				text.WriteByte(' ')
			}
		}
	}
	return text.String()
}

// query is a question about a page, a phrase of it, or some of its words that are not the commonest.
func (a *author) query(page string) string {
	words := strings.Fields(page)
	words = words[a.IntN(len(words)-40):][:40]
	switch a.IntN(3) {
	case 0:
		return strings.Join(words[:2+a.IntN(4)], " ")
	case 1:
		words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(a.words[:24], word) })[:1+a.IntN(4)]
	default:
		words = words[:6+a.IntN(10)]
	}
	a.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return strings.Join(words, " ")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkLibrary indexes and searches documents of ten pages of 3,000 characters. All times are the process's CPU time.
func BenchmarkLibrary(b *testing.B) {
	const pagesEach, searches = 10, 300
	s, a := newShelf(b), newAuthor()
	var queries []string
	var size int64
	for n := range *documents {
		a.newTopic()
		pages := make([]string, pagesEach)
		for i := range pages {
			pages[i] = fmt.Sprintf("%s\n%d. Terms of %s\n%s", a.prose(1500), i+1, a.words[a.topic[i]], a.prose(1350))
		}
		for len(queries) < (n+1)*searches / *documents {
			queries = append(queries, a.query(pages[a.IntN(pagesEach)]))
		}
		file := s.stage(fmt.Sprintf("/library/all/%d/%s %d.pdf", n%20, a.words[a.topic[0]], n), fmt.Sprint("%PDF-", n))
		reading := s.readingOf(file, pages...)
		s.append(&event.FileChanged{File: file})
		s.append(reading)
		size += reading.Size
	}
	must(b, s.log.Sync())
	a.words = nil
	spent := func(do func()) float64 {
		before := cpuTime()
		do()
		return milliseconds(cpuTime() - before)
	}
	b.ReportMetric(spent(s.work)/float64(*documents*pagesEach), "index-ms/page")
	s.reopen()
	info, err := os.Stat(s.path)
	must(b, err)
	b.ReportMetric(float64(size)/1e6, "text-MB")
	b.ReportMetric(float64(info.Size())/float64(size), "index/text")
	b.ReportMetric(spent(func() { s.status() }), "open-ms")
	b.ReportMetric(spent(func() { s.status() }), "status-ms")
	var times []float64
	for _, words := range queries {
		times = append(times, spent(func() {
			if found, err := Search(b.Context(), workspace.Query{Words: words, Path: "/"}, s.Files); err != nil || len(found.Hits) == 0 {
				b.Fatalf("%q finds nothing: %v", words, err)
			}
		}))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "search-p50-ms")
	b.ReportMetric(times[len(times)*95/100], "search-p95-ms")
	b.ReportMetric(times[len(times)-1], "search-max-ms")
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
	states, err := s.States("/", "", Any, 1)
	must(b, err)
	s.remove(states[0].Path)
	b.ReportMetric(spent(func() { must(b, s.Scrub()) }), "scrub-ms")
	b.ReportMetric(0, "ns/op")
}
