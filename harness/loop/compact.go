package loop

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// compact carries out one stage of compaction. The file and the event that points to it are recorded together.
func (t *thread) compact(ctx context.Context, plan *fold.Compaction) error {
	if request := plan.SummaryRequest(); request != nil {
		reply, err := t.call(ctx, newCall(t.model, request))
		if refusal, ok := errors.AsType[*model.Error](err); ok && !refusal.Persistent && !refusal.Overflow {
			// Such as a content filter. It would refuse at every later message too, so the file has to do.
			reply, err = &model.Reply{}, nil
		}
		if err != nil {
			return err
		}
		plan.Summarise(reply.Text)
	}
	file, err := t.stageText(plan.Event.Path, plan.Content)
	if err != nil {
		return err
	}
	return t.record(ctx, file, plan.Event)
}

// stageText makes a file of the work log. It must be readable as text, whatever a result held.
func (t *thread) stageText(path, content string) (*event.FileChanged, error) {
	valid := strings.ReplaceAll(strings.ToValidUTF8(content, "\uFFFD"), "\x00", "\uFFFD")
	file, err := workspace.Stage(t.runner.Files, path, strings.NewReader(valid))
	file.Kind, file.Binary = "text/plain", false
	return &event.FileChanged{File: file}, err
}

// spill moves an outcome that is over budget to a file. It returns the preview to show instead, and the file's event.
func (t *thread) spill(outcome string, budget int) (preview string, effects []event.Data) {
	if len(outcome) <= budget {
		return outcome, nil
	}
	file, err := t.stageText(fold.HistoryFolder+"result-"+fingerprint(outcome)+".txt", outcome)
	preview = text.Abridge(outcome, min(budget/2, 3000))
	if err != nil {
		return fmt.Sprintf("[This result is too long to show, and could not be saved: %s]\n%s", t.runner.explain(err), preview), nil
	}
	notice := fmt.Sprintf("[This result is too long to show whole. All %d bytes of it are in %s.]\n", len(outcome), file.Path)
	return notice + preview, []event.Data{file}
}

// fingerprint names a file after its content, so that the result of a repeated call is the same again.
func fingerprint(content string) string {
	sum := sha256.Sum256([]byte(content))
	return fmt.Sprintf("%x", sum[:5])
}
