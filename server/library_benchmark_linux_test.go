package server_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session/state"
)

// madeUpWord is the same for a rank, and longer for a rarer one.
func madeUpWord(rank uint64) string {
	var word strings.Builder
	for rank++; rank > 0; rank /= 60 {
		word.WriteByte("bdfgklmnprtv"[rank%12])
		word.WriteByte("aeiou"[rank/12%5])
	}
	return word.String()
}

// BenchmarkLibrary fills one with texts of ten pages, and then measures a server that has been started on it.
func BenchmarkLibrary(b *testing.B) {
	for _, documents := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 200_000)
			words := func(count int) string {
				var out strings.Builder
				for n := 1; n <= count; n++ {
					out.WriteString(madeUpWord(ranks.Uint64()) + map[bool]string{true: ".\n", false: " "}[n%20 == 0])
				}
				return out.String()
			}
			model := servertest.NewModel(b, servertest.Call("search", map[string]string{"query": words(6)}))
			p := startServer(b, model)
			p.API("PUT", "/libraries/large", "{}", nil)
			for n := range documents {
				p.API("PUT", fmt.Sprint("/libraries/large/files/", n%100, "/", n, ".txt"), words(5000), nil)
			}
			for status := (libraryStatus{Pending: 1}); status.Pending > 0; time.Sleep(200 * time.Millisecond) {
				p.API("GET", "/libraries/large", "", &status)
			}
			b.ReportMetric(p.kilobytes("VmHWM")/1024, "filling-peak-MB")
			var starts []time.Duration
			for range 9 {
				p.Kill()
				began := time.Now()
				p.Start()
				starts = append(starts, time.Since(began))
			}
			b.ReportMetric(percentile(starts, 0.5), "start-ms")
			var searches []time.Duration
			for range 200 {
				query, began := words(6), time.Now()
				p.hits("large", query)
				searches = append(searches, time.Since(began))
			}
			b.ReportMetric(percentile(searches, 0.95), "search-p95-ms")
			id := p.conversationWith("large")
			p.ask(id, "Search it.", "completed")
			holds(b, last(model.Steps()).Results()[0], "/library/large/")
			var conversation state.Summary
			p.API("GET", "/conversations/"+id, "", &conversation)
			b.ReportMetric(float64(conversation.Bytes), "copied-bytes")
			b.ReportMetric(p.kilobytes("VmHWM")/1024, "peak-MB")
			b.ReportMetric(p.kilobytes("RssAnon")/1024, "own-MB")
		})
	}
}
