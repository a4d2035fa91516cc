package server_test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// reviewProbe times a change in the page, until a condition holds and is painted.
const reviewProbe = `window.timed = async (change, done) => {
	const start = performance.now();
	change();
	while (!done()) await new Promise(requestAnimationFrame);
	await new Promise((resolve) => setTimeout(resolve));
	return performance.now() - start;
}; true`

// BenchmarkBrowserReview measures a review of 5,000 rows and ten columns, by the median of each action's times:
// until it is painted, and of the server's processor.
func BenchmarkBrowserReview(b *testing.B) {
	const rows = 5000
	p := startServer(b, reviewingModel(b), "--max-model-calls", "6000")
	id := p.NewConversation()
	p.uploadTerms(id, rows)
	terms := termsOf(`"/uploads"`, "a", "b", "c", "d", "e", "f", "g", "h", "i", "j")
	p.API("POST", "/conversations/"+id+"/commands", `{"type": "send", "id": "1", "text": "Go.", "call": {"name": "review", "arguments": `+terms+`}}`, nil)
	for status := (struct{ Status string }{}); status.Status != "idle"; time.Sleep(time.Second) {
		p.API("GET", "/conversations/"+id, "", &status)
	}
	tab, times := probed(b, p), map[string][]float64{}
	record := func(name, path, script string) {
		before := cpuMilliseconds(b, p.cmd)
		if path != "" {
			tab.open(path)
		}
		times[name] = append(times[name], evaluate[float64](tab, script))
		times[name+"-cpu"] = append(times[name+"-cpu"], cpuMilliseconds(b, p.cmd)-before)
	}
	measure := func(name, change, done string) { record(name, "", "timed(() => {"+change+"}, () => "+done+")") }
	for b.Loop() {
		record("conversation", "/c/"+id, "probe.usable")
		record("open", "/c/"+id+"/reviews/terms", `performance.getEntriesByType("navigation")[0].domComplete`)
		evaluate[bool](tab, reviewProbe)
		for _, row := range []int{1000, 2500, 4990} {
			measure("jump", fmt.Sprintf(`$("#table-scroller").scrollTop = %d * $("thead tr").offsetHeight`, row),
				fmt.Sprintf(`$('[aria-rowindex="%d"]')`, row+2))
		}
		b.ReportMetric(evaluate[float64](tab, `document.querySelectorAll("td").length`), "cells")
		measure("sort", `$('thead [value="c"]').click()`, `$("[aria-sort]")`)
		measure("cell", `$("#begin").click()`, `$("#passage")`)
		for range 3 {
			tab.until(`!$("#cell[data-busy], #cell[data-unread]")`)
			measure("check", `window.was = $(".cell").dataset.cell; $("#key-A").click()`, `$(".cell").dataset.cell !== was`)
		}
		measure("filter", `$("#filter input").value = "123"; $("#filter select").dispatchEvent(new Event("input", {bubbles: true}))`,
			`$("#found").innerText.includes(" of ")`)
	}
	b.ReportMetric(times["open"][0], "first-open-ms")
	b.ReportMetric(times["open-cpu"][0], "first-open-cpu-ms")
	b.ReportMetric(p.kilobytes("VmHWM")/1024, "peak-MB")
	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
}
