package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// TourReviewQuestion asks for the tour's review.
const TourReviewQuestion = "Then review the terms of our contracts."

const (
	contractsFolder = "/uploads/contracts"
	writtenDate     = "2 January 2006"
)

// TourContracts are the greenhouse's, by path. They are invented.
func TourContracts() map[string]string {
	contracts := map[string]string{}
	for _, c := range []struct{ name, service, fee, ends, notice, liability string }{
		{"Boiler service", "services the boiler twice a year, and repairs it", "4,800", "31 March 2027", "90 days", "EUR 50,000"},
		{"Compost", "delivers peat-free compost each month", "7,250", "31 December 2026", "30 days", "EUR 10,000"},
		{"Electricity", "supplies the power for lamps and fans", "18,400", "30 June 2027", "3 months", "EUR 100,000"},
		{"Gas", "supplies the gas for the boiler", "26,900", "30 September 2026", "60 days", "EUR 250,000"},
		{"Glazing", "replaces broken panes within two days", "3,100", "28 February 2027", "30 days", ""},
		{"Irrigation", "maintains the pumps and drip lines", "2,650", "31 May 2028", "45 days", "EUR 20,000"},
		{"Land lease", "lets the field on which the houses stand", "12,000", "31 October 2034", "180 days", ""},
		{"Packaging", "delivers trays, pots and labels", "5,430", "31 December 2026", "14 days", "EUR 5,000"},
		{"Pest control", "inspects the houses every week", "1,980", "30 April 2027", "30 days", "EUR 15,000"},
		{"Seeds", "delivers seeds and young plants", "9,700", "31 January 2027", "", "EUR 9,700"},
		{"Transport", "takes the plants to market", "14,300", "31 August 2027", "60 days", "EUR 40,000"},
		{"Waste", "collects green waste and film", "1,240", "31 December 2027", "90 days", "EUR 2,500"},
	} {
		clauses := [][2]string{
			{"Service", "The supplier " + c.service + "."},
			{"Fee", "The greenhouse pays a yearly fee of EUR " + c.fee + ", in four equal parts."},
			{"Term", "This contract ends on " + c.ends + ". It does not renew by itself."},
		}
		if c.notice != "" {
			clauses = append(clauses, [2]string{"Notice", "Either side may end it earlier with notice of " + c.notice + ", in writing."})
		}
		if c.liability != "" {
			clauses = append(clauses, [2]string{"Liability", "The supplier's liability is limited to " + c.liability + " for each event."})
		}
		var content strings.Builder
		content.WriteString(c.name + ", an invented contract\n")
		for i, clause := range append(clauses, [2]string{"Changes", "A change counts only if both sides have signed it."}) {
			fmt.Fprintf(&content, "\n%d. %s\n%s\n", i+1, clause[0], clause[1])
		}
		contracts[contractsFolder+"/"+c.name+".txt"] = content.String()
	}
	return contracts
}

// tourColumn is a question, with the pattern by which the script answers it: a value, and perhaps its unit.
type tourColumn struct {
	Name     string `json:"name"`
	Question string `json:"question"`
	Type     string `json:"type"`
	pattern  *regexp.Regexp
}

var tourColumns = []tourColumn{
	{"Fee, EUR", "What is the yearly fee, in EUR?", "number", regexp.MustCompile(`a yearly fee of EUR ([\d,]*\d)()`)},
	{"Ends", "On which day does the contract end?", "date", regexp.MustCompile(`ends on (\d+ \w+ \d{4})()`)},
	{"Notice, days", "How many days of notice end it earlier?", "number", regexp.MustCompile(`with notice of (\d+) (days|months)`)},
	{"Liability cap, EUR", "To how many EUR is the supplier's liability limited?", "number",
		regexp.MustCompile(`liability is limited to EUR ([\d,]*\d)()`)},
}

// tourWithReview is tourAnalysis with a review before its last words.
var tourWithReview = append(slices.Clone(tourAnalysis[:len(tourAnalysis)-1]),
	func(toolOutputs) *model.Reply {
		arguments := map[string]any{"name": "Contracts", "documents": []string{contractsFolder}, "columns": tourColumns}
		return say("Now I ask the same four questions of every contract.", model.Call{Name: "review", Arguments: string(text.JSON(arguments))})
	},
	func(r toolOutputs) *model.Reply {
		reply := tourAnalysis[len(tourAnalysis)-1](r)
		reply.Text += "\n\nOpen the review above to check the contracts’ terms cell by cell. " +
			"The script has made one answer up, with its quotation, so that you can see how that is shown."
		return reply
	},
)

type tourAnswer struct {
	Value  any    `json:"value"`
	Quote  string `json:"quote,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// tourRowReply plays the worker of a row, whose first message begins with its document.
func tourRowReply(messages []*model.Message) (_ *model.Reply, isRow bool) {
	at := slices.IndexFunc(messages, func(m *model.Message) bool { return m.Role == model.User })
	if at < 0 || !strings.HasPrefix(messages[at].Text, "<document path=") {
		return nil, false
	}
	document, answers := messages[at].Text, map[string]tourAnswer{}
	for _, column := range tourColumns {
		if strings.Contains(document, column.Question) {
			answers[column.Name] = column.answer(document)
		}
	}
	return say(string(text.JSON(answers))), true
}

func (c tourColumn) answer(document string) tourAnswer {
	found := c.pattern.FindStringSubmatch(document)
	if found == nil && strings.Contains(document, "Glazing, an invented contract") {
		return tourAnswer{25000, "liability shall not exceed EUR 25,000", "The script has made this up, as a model might."}
	} else if found == nil {
		return tourAnswer{}
	}
	if day, err := time.Parse(writtenDate, found[1]); err == nil {
		return tourAnswer{Value: day.Format(time.DateOnly), Quote: found[0]}
	}
	number, _ := strconv.Atoi(strings.ReplaceAll(found[1], ",", "")) // the pattern has only digits
	if found[2] == "months" {
		return tourAnswer{30 * number, found[0], "A month is counted as 30 days."}
	}
	return tourAnswer{Value: number, Quote: found[0]}
}
