package event

import (
	"encoding/json"
	"slices"
)

// ReviewDefined makes a review, or changes it. A column or a row that it has already is replaced.
type ReviewDefined struct {
	Review  string   `json:"review"`
	Columns []Column `json:"columns,omitempty"`
	// Rows are each the paths of its documents. The first path names the row.
	Rows [][]string `json:"rows,omitempty"`
	// Removed are the names of columns, and the first paths of rows.
	Removed []string `json:"removed,omitempty"`
}

// Column is a question that a review asks of each row.
type Column struct {
	Name     string   `json:"name"`
	Question string   `json:"question"`
	Type     string   `json:"type,omitempty" jsonschema:"enum=text,enum=number,enum=date,enum=boolean,enum=choice"`
	Options  []string `json:"options,omitempty"`
}

// ReviewAnswered holds what a worker has found in a row's documents.
type ReviewAnswered struct {
	Review string `json:"review"`
	// Files are the versions that it was given, in the row's order.
	Files   []Attachment `json:"files"`
	Answers []Answer     `json:"answers"`
}

// Answer is what has come of one question.
type Answer struct {
	Column string `json:"column"`
	Asked  string `json:"asked"` // a digest of the column as it was then
	// State is answered, unverified, not_found, unread or failed; or stale, once it has been blanked.
	State    string          `json:"state"`
	Value    json.RawMessage `json:"value,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Citation *Citation       `json:"citation,omitempty"`
}

// Citations returns those of the answers, in their order.
func (r *ReviewAnswered) Citations() []Citation {
	all := make([]Citation, 0, len(r.Answers))
	for _, answer := range r.Answers {
		if answer.Citation != nil {
			all = append(all, *answer.Citation)
		}
	}
	return all
}

func (r *ReviewAnswered) blank() *ReviewAnswered {
	blank := *r
	blank.Files, blank.Answers = withoutNotes(r.Files), slices.Clone(r.Answers)
	for i, answer := range blank.Answers {
		blank.Answers[i] = Answer{Column: answer.Column, Asked: answer.Asked, State: "stale"}
	}
	return &blank
}

// ReviewChecked is a person's decision on a cell. The event's actor and time are a part of it.
type ReviewChecked struct {
	Review   string `json:"review"`
	Path     string `json:"path"` // the row's first
	Column   string `json:"column"`
	Decision string `json:"decision"` // accept, correct, flag or clear
	// Value is set if the cell is corrected, and is null for "the documents do not say".
	Value json.RawMessage `json:"value,omitempty"`
	Note  string          `json:"note,omitempty"`
	// Hashes are those of the row's files at that time, and Asked is as in an Answer.
	Hashes []string `json:"hashes,omitempty"`
	Asked  string   `json:"asked,omitempty"`
	// Imported says that it comes from an archive, which anybody may have written.
	Imported bool `json:"imported,omitempty"`
}

func (*ReviewDefined) eventType() string  { return "review.defined" }
func (*ReviewAnswered) eventType() string { return "review.answered" }
func (*ReviewChecked) eventType() string  { return "review.checked" }
