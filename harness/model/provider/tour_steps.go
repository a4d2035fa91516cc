package provider

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

const (
	reportPath  = "/outputs/boiler-report.md"
	chartPath   = "/outputs/boiler-outages.svg"
	tourOpening = "This is a scripted tour: no model is involved, but the tools are real."
)

var tourSearch = tourCall("grep", tourArguments{Pattern: "Boiler failed", Path: TourPath})

// tourAnalysis answers TourQuestion.
var tourAnalysis = []tourStep{
	func(toolOutputs) *model.Reply {
		return say(tourOpening+" First I make a plan and search the log.", tourPlan(0), tourSearch)
	},
	func(toolOutputs) *model.Reply {
		return say("A cell of code computes the figures from every hit.", tourCall("eval", tourArguments{Code: tourCell}))
	},
	withFigures(func(f figures, _ toolOutputs) *model.Reply {
		read := tourCall("read_file", tourArguments{FilePath: TourPath, Offset: f.Longest.Line - 1, Limit: 2})
		return say("Now I read what stands around the longest outage.", tourPlan(1), read)
	}),
	withFigures(func(f figures, _ toolOutputs) *model.Reply {
		return say("The chart is drawn from the cell’s rows.", tourPlan(2), tourCall("write_chart", tourArguments{
			FilePath: chartPath, Type: "bar", Title: "Boiler outages", X: "Date", Y: []string{"Minutes"}, Rows: f.Outages,
		}))
	}),
	withFigures(func(f figures, r toolOutputs) *model.Reply {
		report := "# Boiler failures\n\n" + f.findings(r["read_file"]) + "\n\n" + f.table()
		write := tourCall("write_file", tourArguments{FilePath: reportPath, Content: report})
		return say("I put the findings into a report. Its quotation is looked up in the log.", write, tourPlan(3))
	}),
	withFigures(func(f figures, r toolOutputs) *model.Reply {
		return say(f.findings(r["read_file"]) + "\n\nThese words were scripted; the figures came from the tool calls above.")
	}),
}

// tourListing is played for a message that asks for no chart. It starts no child process.
var tourListing = []tourStep{
	func(toolOutputs) *model.Reply { return say(tourOpening+" First I search the log.", tourSearch) },
	func(toolOutputs) *model.Reply {
		return say("Now I read how the log begins.", tourCall("read_file", tourArguments{FilePath: TourPath, Limit: 5}))
	},
	func(r toolOutputs) *model.Reply {
		report := "# Boiler failures\n\n```\n" + r["grep"] + "\n```\n"
		return say("I put the hits into a report.", tourCall("write_file", tourArguments{FilePath: reportPath, Content: report}))
	},
	func(r toolOutputs) *model.Reply {
		return say("```\n" + r["grep"] + "\n```\n\nThe report is in the workspace, as `" + reportPath + "`. " +
			"These words were scripted; the lines came from the search.")
	},
}

const tourCell = `const hits = await tools.grep({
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

func withFigures(play func(figures, toolOutputs) *model.Reply) tourStep {
	return func(r toolOutputs) *model.Reply {
		var f figures
		if err := json.NewDecoder(strings.NewReader(r["eval"])).Decode(&f); err != nil {
			return say("The cell’s output is not what this script can read, so the tour ends here.")
		}
		if f.Count == 0 {
			return say("The search found no boiler failure in the log.")
		}
		return play(f, r)
	}
}

var causePattern = regexp.MustCompile(`Cause: ([^."\n]+)`)

func (f figures) findings(passage string) string {
	text := fmt.Sprintf("The boiler failed **%d times**, for %d minutes in all. The longest outage, on %s, lasted **%d minutes**",
		f.Count, f.Total, f.Longest.Date, f.Longest.Minutes)
	if match := causePattern.FindStringSubmatch(passage); match != nil {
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
