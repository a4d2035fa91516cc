package event

import (
	"encoding/json"
	"slices"
	"strings"
)

// EventsBlanked follows a purge. It lists the earlier events that held something of the file, which a store replaces by their Blank.
type EventsBlanked struct {
	Events []uint64 `json:"events"`
}

func (*EventsBlanked) eventType() string { return "events.blanked" }

// Blanked stands in the place of what was read from a purged file.
const Blanked = "[Removed: this held text from a file that has been purged.]"

// LastStepHeading parts a summary from the results that are quoted after it.
const LastStepHeading = "\n\n[Your last step was too large to keep whole. In short:]\n"

// Blank returns the event without what it may hold of a file. It keeps all that the order of a log depends on.
func (e Event) Blank() Event {
	switch data := e.Data.(type) {
	case *ToolStarted:
		blank := *data
		blank.Arguments = pathsOnly(data.Arguments)
		e.Data = &blank
	case *ToolFinished:
		blank := *data
		blank.Output, blank.Error = blanked(data.Output), blanked(data.Error)
		e.Data = &blank
	case *SubagentStarted:
		blank := *data
		blank.Description, blank.Briefing, blank.Schema = Blanked, "", nil
		blank.Files = withoutNotes(data.Files)
		e.Data = &blank
	case *AssistantMessage:
		blank := *data
		blank.Text, blank.Reasoning, blank.Citations, blank.Native = blanked(data.Text), "", nil, nil
		blank.Calls = slices.Clone(data.Calls)
		for i, call := range blank.Calls {
			blank.Calls[i].Arguments = string(pathsOnly(json.RawMessage(call.Arguments)))
		}
		e.Data = &blank
	case *SubagentFinished:
		blank := *data
		blank.Summary, blank.Citations = blanked(data.Summary), nil
		e.Data = &blank
	case *ReviewAnswered:
		e.Data = data.blank()
	case *PlanUpdated:
		blank := PlanUpdated{Todos: []Todo{}}
		for _, todo := range data.Todos {
			blank.Todos = append(blank.Todos, Todo{Content: Blanked, Status: todo.Status})
		}
		e.Data = &blank
	case *InputRequested:
		blank := *data
		blank.Text, blank.Arguments = blanked(data.Text), pathsOnly(data.Arguments)
		e.Data = &blank
	case *ContextCompacted:
		blank := *data
		blank.Text, _, _ = strings.Cut(data.Text, LastStepHeading)
		if data.Stage == StageMessage {
			blank.Text = Blanked
		}
		blank.Results = nil
		for _, stub := range data.Results {
			blank.Results = append(blank.Results, Stub{stub.Call, "[This result was set aside, and removed when a file was purged.]"})
		}
		e.Data = &blank
	case *FileRead:
		blank := *data
		blank.Sections, blank.Notes, blank.Purged = nil, nil, true
		e.Data = &blank
	case *FileChanged:
		blank := *data
		blank.Citations = nil
		e.Data = &blank
	}
	return e
}

func blanked(text string) string {
	if text == "" {
		return ""
	}
	return Blanked
}

// pathsOnly keeps of a call's arguments those that say which file it was about.
func pathsOnly(arguments json.RawMessage) json.RawMessage {
	if arguments == nil {
		return nil
	}
	var paths struct {
		FilePath string `json:"file_path,omitempty"`
		Path     string `json:"path,omitempty"`
	}
	_ = json.Unmarshal(arguments, &paths) // what does not fit is left out
	kept, _ := json.Marshal(paths)        // strings always encode
	return kept
}

func withoutNotes(files []Attachment) []Attachment {
	files = slices.Clone(files)
	for i := range files {
		files[i].Lacks = blanked(files[i].Lacks)
	}
	return files
}
