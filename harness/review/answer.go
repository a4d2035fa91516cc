package review

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// judge makes answers of a worker's replies.
type judge struct {
	env     *tool.Env
	columns []event.Column

	// These are what it has made of the last reply.
	judged  *tool.Report
	answers []event.Answer
	faults  []string
}

// claim is what a worker says of one column.
type claim struct {
	Value  json.RawMessage `json:"value"`
	Quote  string          `json:"quote"`
	Path   string          `json:"path"`
	Reason string          `json:"reason"`
}

// complaint is what goes back to the worker, once.
func (j *judge) complaint(ctx context.Context, report tool.Report) (string, error) {
	_, faults, err := j.judge(ctx, report)
	if len(faults) == 0 {
		return "", err
	}
	return "Mend this, and reply with the whole JSON again:\n- " + strings.Join(text.Within(faults, 3000), "\n- "), err
}

// judge keeps an earlier reply's answer where a later one has none that is valid.
func (j *judge) judge(ctx context.Context, report tool.Report) (answers []event.Answer, faults []string, err error) {
	if j.judged != nil && j.judged.Text == report.Text && j.judged.Looked == report.Looked {
		return j.answers, j.faults, nil
	}
	answers, claims := j.read(report)
	if err := j.lookUp(ctx, report, answers, claims); err != nil {
		return nil, nil, err
	}
	for i, answer := range answers {
		switch answer.State {
		case Failed:
			faults = append(faults, answer.Reason)
			if j.answers != nil && j.answers[i].State != Failed {
				answers[i] = j.answers[i]
			}
		case Unverified:
			faults = append(faults, quoteFault(answer))
		}
	}
	j.judged, j.answers, j.faults = &report, answers, slices.Compact(faults)
	return j.answers, j.faults, nil
}

func quoteFault(answer event.Answer) string {
	if answer.Citation.Quote == "" {
		return fmt.Sprintf(`The value of %q has no quote. Give one, or {"value": null, "reason": "…"} if the documents are silent.`,
			answer.Column)
	}
	return fmt.Sprintf("The quote of %q: %s Copy the words exactly and in one piece, or take the value back.",
		answer.Column, answer.Citation.Problem)
}

// read checks the reply's form and its values' types. An answer with a value is Unverified so far.
func (j *judge) read(report tool.Report) ([]event.Answer, []claim) {
	answers, claims := Work{Columns: j.columns}.all(Failed, "The reply is not one JSON object."), make([]claim, len(j.columns))
	var reply map[string]json.RawMessage
	if json.Unmarshal([]byte(schema.Unfenced(report.Text)), &reply) != nil || reply == nil {
		return answers, claims
	}
	for i, column := range j.columns {
		answer, said := &answers[i], &claims[i]
		if json.Unmarshal(reply[column.Name], said) != nil || said.Value == nil {
			answer.Reason = fmt.Sprintf(`The key %q must hold {"value": …, "quote": "…"} or {"value": null}.`, column.Name)
			continue
		}
		answer.Reason = text.Head(strings.TrimSpace(said.Reason), maxText)
		if IsNull(said.Value) {
			noAnswer(answer, report)
		} else if value, err := typed(column, said.Value); err != nil {
			answer.Reason = fmt.Sprintf("The value of %q %v.", column.Name, err)
		} else {
			answer.State, answer.Value = Unverified, value
		}
	}
	return answers, claims
}

// noAnswer says "not found" only of documents that were all there to be read, by a worker that has looked.
func noAnswer(answer *event.Answer, report tool.Report) {
	switch lacking := lacks(report.Files); {
	case !report.Whole && !report.Looked:
		answer.Reason = "Not all of the text came with the questions, and it was neither searched nor read."
	case lacking != "":
		answer.State, answer.Reason = Unread, lacking
	case !report.Whole:
		answer.State, answer.Reason = NotFound, strings.TrimSpace("The text is long, and was searched, not read in full. "+answer.Reason)
	default:
		answer.State = NotFound
		if slices.ContainsFunc(report.Files, func(file event.Attachment) bool { return file.Recognised }) {
			answer.Reason = strings.TrimSpace(answer.Reason + " Some of the text was read from a scan by OCR, which can miss words.")
		}
	}
}

// lookUp looks for each quotation in the row's files as the worker had them, first in the one that it names.
// It fails if a text is out of reach now, since an answer that is unverified would never be asked again.
func (j *judge) lookUp(ctx context.Context, report tool.Report, answers []event.Answer, claims []claim) error {
	var links []cite.Link
	var of []int // the column of each link
	readable := map[string]bool{}
	versions := make([]event.File, len(report.Files))
	for n, file := range report.Files {
		versions[n], readable[file.Path] = file.File, file.IsReadable()
		for i, answer := range answers {
			if answer.State == Unverified {
				links, of = append(links, cite.Link{Path: file.Path, Quote: text.Head(strings.TrimSpace(claims[i].Quote), maxText)}), append(of, i)
			}
		}
	}
	verdicts, err := cite.CheckLinks(ctx, workspace.Pinned(j.env.Files, versions), j.env.Host.Text, links, report.Shown)
	for n := range verdicts {
		answer, verdict := &answers[of[n]], &verdicts[n]
		searched := verdict.Verified || verdict.Removed != "" || verdict.Problem == cite.NotInFile || verdict.Problem == cite.NoQuotation
		if !searched && readable[links[n].Path] {
			return fault.New(fault.Unavailable, "The quotations could not be looked up. %s", verdict.Problem)
		}
		if answer.Citation == nil || merit(verdict, claims[of[n]]) > merit(answer.Citation, claims[of[n]]) {
			answer.Citation = verdict
		}
		if answer.Citation.Verified {
			answer.State = Answered
		}
	}
	return err
}

func merit(verdict *event.Citation, said claim) (points int) {
	if verdict.Verified {
		points += 4
	}
	if verdict.Removed != "" {
		points += 2
	}
	if said.Path != "" && strings.HasSuffix(workspace.Fold(verdict.Path), workspace.Fold(said.Path)) {
		points++
	}
	return points
}

// Rejudge puts new verdicts in the place of the Citations of answers that are not trusted, and sets their states by those.
func Rejudge(data *event.ReviewAnswered, verdicts []event.Citation) {
	for i := range data.Answers {
		answer := &data.Answers[i]
		if answer.Citation != nil {
			answer.Citation, verdicts = &verdicts[0], verdicts[1:]
		}
		ofTheRow := func(file event.Attachment) bool { return file.Hash == answer.Citation.Hash }
		switch {
		case IsNull(answer.Value) && answer.State == Answered:
			answer.State = Failed
		case IsNull(answer.Value):
		case answer.Citation != nil && answer.Citation.Verified && slices.ContainsFunc(data.Files, ofTheRow):
			answer.State = Answered
		default:
			answer.State = Unverified
		}
	}
}
