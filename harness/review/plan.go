package review

import (
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Plan is what a call of the tool is likely to use. A document that is too long for one call takes several, which it does not foresee.
type Plan struct {
	// Rows have open Cells, and take one call each. Unsized counts those among them with a document that has not been read yet.
	Rows    int `json:"rows"`
	Cells   int `json:"cells"`
	Unsized int `json:"unsized"`

	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Units        float64 `json:"units"`
	Cost         float64 `json:"cost"` // 0 if the model has no prices
	// CallLimit is that of one run. More rows take several runs.
	CallLimit int      `json:"call_limit"`
	Notes     []string `json:"notes,omitempty"`
}

// These are round figures: the bytes of a worker's prompt and tools, of a document not yet read, and the tokens of one answer.
const (
	briefingBytes = 2500
	unsizedBytes  = 20_000
	answerTokens  = 60
)

// Plan changes the Set as the request would. It leaves the prices and the limit to the caller.
func (s *Set) Plan(files workspace.Workspace, asked Request) (Plan, error) {
	table, _, notes, err := s.After(files, asked)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Notes: notes}
	for _, w := range table.Open() {
		size, known, err := textSize(files, w.Paths)
		if err != nil {
			return Plan{}, err
		}
		if !known {
			plan.Unsized++
		}
		plan.Rows, plan.Cells = plan.Rows+1, plan.Cells+len(w.Columns)
		plan.InputTokens += (briefingBytes + len(w.briefing()) + int(size)) / model.BytesOfTokens
		plan.OutputTokens += answerTokens * len(w.Columns)
	}
	return plan, nil
}

func textSize(files workspace.Workspace, paths []string) (size int64, known bool, err error) {
	known = true
	for _, path := range paths {
		file, _, err := files.Stat(path)
		if err != nil {
			return 0, false, err
		}
		switch reading, err := files.Reading(file.Hash); {
		case err != nil:
			return 0, false, err
		case reading != nil:
			size += reading.Size
		case file.Binary:
			size, known = size+unsizedBytes, false
		default:
			size += file.Size
		}
	}
	return size, known, nil
}
