package server_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/server/servertest"
)

// BenchmarkReview has the agent ask ten questions of documents of 3 KB. It measures the server, from the message to the table that the API gives.
func BenchmarkReview(b *testing.B) {
	for _, documents := range []int{500, 5000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			model := reviewingModel(b)
			model.Add(servertest.Call("review", termsOf(`"/uploads"`, strings.Fields("a b c d e f g h i j")...)))
			p := startServer(b, model, "--max-model-calls", "6000")
			id := p.NewConversation()
			for n := range documents {
				filler := strings.Repeat(fmt.Sprintf("Clause %d binds the parties as far as the law allows.\n", n), 28)
				p.Upload(id, fmt.Sprintf("/uploads/%04d.txt", n), fmt.Sprintf("%sThe notice period is %d days.\n%s", filler, n, filler))
			}
			before := cpuMilliseconds(b, p.cmd)
			p.API("POST", "/conversations/"+id+"/commands", sendCommand("1", "Review them."), nil)
			for status := (struct{ Status string }{}); status.Status != "idle"; time.Sleep(200 * time.Millisecond) {
				p.API("GET", "/conversations/"+id, "", &status)
			}
			table := p.terms(id)
			b.ReportMetric(cpuMilliseconds(b, p.cmd)-before, "cpu-ms")
			b.ReportMetric(p.kilobytes("VmHWM")/1024, "peak-MB")
			b.ReportMetric(float64(len(last(model.Steps()).Body)), "last-step-bytes")
			same(b, table.Tally().States[review.Answered], 10*documents)
		})
	}
}
