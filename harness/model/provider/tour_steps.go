package provider

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

const (
	reportPath = "/outputs/boiler-report.md"
	chartPath  = "/outputs/boiler-outages.svg"
	opening    = "This is a scripted tour: no model is involved, but the tools are real."
)

var search = tourCall("grep", arguments{Pattern: "Boiler failed", Path: TourPath})

// analysis answers Question.
var analysis = []step{
	func(results) *model.Reply {
		return reply(opening+" First I make a plan and search the log.", plan(0), search)
	},
	func(results) *model.Reply {
		return reply("A cell of code computes the figures from every hit.", tourCall("eval", arguments{Code: cell}))
	},
	withFigures(func(f figures, _ results) *model.Reply {
		return reply("Now I read what stands around the longest outage.", plan(1), tourCall("read_file", arguments{FilePath: TourPath, Offset: f.Longest.Line - 1, Limit: 2}))
	}),
	withFigures(func(f figures, _ results) *model.Reply {
		return reply("The chart is drawn from the cell’s rows.", plan(2), tourCall("write_chart", arguments{
			FilePath: chartPath, Type: "bar", Title: "Boiler outages", X: "Date", Y: []string{"Minutes"}, Rows: f.Outages,
		}))
	}),
	withFigures(func(f figures, r results) *model.Reply {
		report := "# Boiler failures\n\n" + f.findings(r["read_file"]) + "\n\n" + f.table()
		return reply("I put the findings into a report. Its quotation is looked up in the log.", tourCall("write_file", arguments{FilePath: reportPath, Content: report}), plan(3))
	}),
	withFigures(func(f figures, r results) *model.Reply {
		return reply(f.findings(r["read_file"]) + "\n\nThese words were scripted; the figures came from the tool calls above.")
	}),
}

// listing is played for a message that asks for no chart. It starts no child process.
var listing = []step{
	func(results) *model.Reply { return reply(opening+" First I search the log.", search) },
	func(results) *model.Reply {
		return reply("Now I read how the log begins.", tourCall("read_file", arguments{FilePath: TourPath, Limit: 5}))
	},
	func(r results) *model.Reply {
		report := "# Boiler failures\n\n```\n" + r["grep"] + "\n```\n"
		return reply("I put the hits into a report.", tourCall("write_file", arguments{FilePath: reportPath, Content: report}))
	},
	func(r results) *model.Reply {
		return reply("```\n" + r["grep"] + "\n```\n\nThe report is in the workspace, as `" + reportPath + "`. These words were scripted; the lines came from the search.")
	},
}

const cell = `const hits = await tools.grep({
  pattern: "Boiler failed for \\d+ minutes",
  path: "` + TourPath + `",
});
const outages = hits.map(({text, line}) => ({
  date: text.slice(0, 10),
  minutes: Number(text.match(/(\d+) minutes/)[1]),
  line,
}));
const total = outages.reduce((sum, o) => sum + o.minutes, 0);
const [longest] = [...outages].sort((a, b) => b.minutes - a.minutes);
console.log(JSON.stringify({count: outages.length, total, longest, outages}));`

// figures is what the cell prints.
type figures struct {
	Count, Total int
	Longest      outage
	Outages      []outage
}

type outage struct {
	Date          string
	Minutes, Line int
}

func withFigures(play func(figures, results) *model.Reply) step {
	return func(r results) *model.Reply {
		var f figures
		if err := json.NewDecoder(strings.NewReader(r["eval"])).Decode(&f); err != nil {
			return reply("The cell’s output is not what this script can read, so the tour ends here.")
		}
		if f.Count == 0 {
			return reply("The search found no boiler failure in the log.")
		}
		return play(f, r)
	}
}

var cause = regexp.MustCompile(`Cause: ([^."\n]+)`)

func (f figures) findings(passage string) string {
	text := fmt.Sprintf("The boiler failed **%d times**, for %d minutes in all. The longest outage, on %s, lasted **%d minutes**", f.Count, f.Total, f.Longest.Date, f.Longest.Minutes)
	if match := cause.FindStringSubmatch(passage); match != nil {
		text += fmt.Sprintf(`: %s [1](cite:%s "%s %s")`, match[1], TourPath, f.Longest.Date, match[0])
	}
	return text + "."
}

func (f figures) table() string {
	var rows strings.Builder
	for _, o := range f.Outages {
		fmt.Fprintf(&rows, "| %s | %d | %d |\n", o.Date, o.Minutes, o.Line)
	}
	return "| Date | Minutes | Line |\n|---|--:|--:|\n" + rows.String()
}
