// Package prompt owns the instructions that models are given, and the request for a title with the reading of its reply.
package prompt

import _ "embed" // the prompts are Markdown files

var (
	// System opens every request of every thread. It holds nothing that changes, so that provider caches hit.
	//go:embed system.md
	System string
	// Standard is System for the standard harness.
	//go:embed standard.md
	Standard string
	// Analyze is the system prompt for answering a question about files.
	//go:embed analyze.md
	Analyze string
	// Subagent follows System in a sub-agent's requests.
	//go:embed subagent.md
	Subagent string
	// Reviewer is the whole system prompt of a review's worker.
	//go:embed reviewer.md
	Reviewer string
	// Memory introduces the workspace memory, at the end of the system prompt.
	//go:embed memory.md
	Memory string
	// Libraries introduces the list of those that a run sees.
	//go:embed libraries.md
	Libraries string
	// Job follows an agent's own prompt in a job.
	//go:embed job.md
	Job string
	// StandardJob is Job for the standard harness.
	//go:embed standard-job.md
	StandardJob string
	// Summary is the system prompt for summarising older history.
	//go:embed summary.md
	Summary string
	// Picture is the system prompt for looking at an image or a page.
	//go:embed picture.md
	Picture string
	// Title is the system prompt for naming a conversation.
	//go:embed title.md
	Title string
	// Eval describes the tool eval.
	//go:embed eval.md
	Eval string
	// Task describes the tool task.
	//go:embed task.md
	Task string
)
