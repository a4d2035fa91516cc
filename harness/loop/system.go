package loop

import (
	"context"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

const memoryPath = "/memory/MEMORY.md"

// systemPrompt is a thread's system prompt, and what it was made from.
type systemPrompt struct {
	text   string
	tokens int
	memory event.File
	window int
}

// systemPrompt ends with the workspace memory as it is now, so that a change to it spares the rest of the provider's cache.
func (t *thread) systemPrompt(ctx context.Context, window int) (systemPrompt, error) {
	memory, _, err := t.runner.Files.Stat(memoryPath)
	if err != nil || t.system.memory == memory && t.system.window == window {
		return t.system, err
	}
	whole := t.prompt
	if memory.Size > 0 && !t.run.agent.Standard && t.worker == nil {
		notes, err := t.readMemory(ctx, memory, fold.MemoryBytes(window))
		if err != nil {
			return t.system, err
		}
		verdict, err := t.guard(ctx, "the memory", notes, modelInput)
		if err != nil {
			return t.system, err
		}
		notes = verdict.Text
		if verdict.Action == spec.Block || verdict.Action == spec.Escalate {
			notes = "[A guardrail withholds the file.]"
		}
		whole += prompt.Memory + "<memory>\n" + strings.ReplaceAll(notes, "</memory>", "<\\/memory>") + "\n</memory>"
	}
	t.system = systemPrompt{whole, model.TextTokens(whole), memory, window}
	return t.system, nil
}

func (t *thread) readMemory(ctx context.Context, memory event.File, limit int) (string, error) {
	if !workspace.IsText(memory) {
		return "[The file is not text. Write it anew.]", nil
	}
	var notes []byte
	for block, err := range workspace.TextBlocks(ctx, t.runner.Files, memory) {
		if fault.Is(err, fault.Invalid) {
			return "[" + err.Error() + "]", nil
		} else if err != nil {
			return "", err
		}
		notes = append(notes, workspace.UnixLines(block)...)
		if len(notes) > limit {
			notice := fmt.Sprintf("\n[Only the first %d bytes are shown. Shorten the file, and move details to other files.]", limit)
			return text.Head(string(notes), limit) + notice, nil
		}
	}
	return strings.TrimSpace(string(notes)), nil
}
