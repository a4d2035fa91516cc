package provider

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
)

// arguments are those of every tool that the tour calls.
type arguments struct {
	Pattern  string   `json:"pattern,omitempty"`
	Path     string   `json:"path,omitempty"`
	FilePath string   `json:"file_path,omitempty"`
	Offset   int      `json:"offset,omitempty"`
	Limit    int      `json:"limit,omitempty"`
	Content  string   `json:"content,omitempty"`
	Code     string   `json:"code,omitempty"`
	Todos    []todo   `json:"todos,omitempty"`
	Type     string   `json:"type,omitempty"`
	Title    string   `json:"title,omitempty"`
	X        string   `json:"x,omitempty"`
	Y        []string `json:"y,omitempty"`
	Rows     []outage `json:"rows,omitempty"`
}

type todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

func tourCall(tool string, with arguments) model.Call {
	raw, _ := json.Marshal(with) // strings and numbers always encode
	return model.Call{Name: tool, Arguments: string(raw)}
}

func reply(text string, calls ...model.Call) *model.Reply {
	return &model.Reply{Text: text, Calls: calls}
}

// plan has the first done items completed, and the next in progress.
func plan(done int) model.Call {
	todos := []todo{
		{"Find the failures and compute the figures", "pending"}, {"Read about the longest outage", "pending"}, {"Draw a chart and write the report", "pending"},
	}
	for i := range done {
		todos[i].Status = "completed"
	}
	if done < len(todos) {
		todos[done].Status = "in_progress"
	}
	return tourCall("write_todos", arguments{Todos: todos})
}
