// Package feed turns a conversation's events and deltas into patches: small changes to the open page.
//
// A Feed lasts for one connection, and sees the whole log: what the page already shows is passed to Recall.
// What was stored when the page opened is shown by Replay, a part at a time.
// A view names elements by id, and the page ignores a patch whose target is not there.
package feed

import (
	"context"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/web/ui"
)

// views lists the events that show. Any other only moves the page's cursor.
var views = []view{
	on(conversationCreated),
	on(conversationRenamed),
	on(conversationPinned),
	on(modelChosen),
	on(librariesChosen),
	on(librariesMounted),
	on(userMessage),
	on(assistantMessage),
	on(runStarted),
	on(runFinished),
	on(toolStarted),
	on(toolReleased),
	on(toolFinished),
	on(fileChanged),
	on(fileRead),
	on(filePurged),
	on(eventsBlanked),
	on(subagentStarted),
	on(subagentFinished),
	on(replyRejected),
	on(planUpdated),
	on(inputRequested),
	on(inputAssigned),
	on(inputAnswered),
	on(guardrailTripped),
	on(runSuspended),
	on(runResumed),
	on(contextCompacted),
	on(modelCalled),
	on(conversationRewound),
	on(memoryRecalled),
	on(runQueued),
	on(runDequeued),
	on(runRestarted),
	on(budgetWarned),
	on(workspacePruned),
	on(reviewsOffered),
	on(reviewDefined),
	on(reviewAnswered),
	on(reviewsRewound),
}

// A view shows the events of one type, and ignores the others.
type view func(*Feed, *event.Event)

func on[D event.Data](show func(*Feed, *event.Event, D)) view {
	return func(f *Feed, e *event.Event) {
		if data, ok := e.Data.(D); ok {
			show(f, e, data)
		}
	}
}

// Feed collects the patches of one connection. It is not safe for concurrent use.
type Feed struct {
	ctx       context.Context // for the language
	links     ui.Links
	seq       uint64    // of the last event
	lastTime  time.Time // of the last event whose view has run
	run       run
	drafts    map[string]*draft   // by thread; nil once the page is known to show none
	unseen    []uint64            // the user messages that no reply has taken in yet
	threads   map[string]*thread  // the unfinished ones
	calls     map[string]*call    // the unfinished ones
	questions map[string]question // the open ones
	meter     meter
	streak    streak
	plans     rewindable[[]event.Todo]
	rewinds   event.Rewinds
	reviews   rewindable[[]reviewSize]
	requested requested
	workers   map[string]bool // the unfinished threads of reviews' rows

	files     *workspace.History
	touched   []*workspace.FileHistory // by the last event; first the file that it is about
	delivered map[uint64][]deliverable // the cards of each file
	entries   int                      // how many the main log has had

	replay   *replay // nil unless a stored part is being shown
	muted    bool
	due      map[string]func()
	dueOrder []string
	frame    frame
	err      error
}

// thread is where a thread's next entries go.
type thread struct {
	group  *group  // the fold that its next step joins, if there is one
	cut    *answer // its last reply, if the next one continues that
	answer *answer // its last reply, if that called no tool
	card   *card   // nil for the main thread
}

func (f *Feed) thread(id string) *thread {
	if f.threads[id] == nil {
		f.threads[id] = &thread{}
	}
	return f.threads[id]
}

type frame struct {
	Type     string   `json:"type"`
	Seq      uint64   `json:"seq,omitempty"`      // the last event in it
	Commands []string `json:"commands,omitempty"` // the commands whose messages it shows
	Patches  []patch  `json:"patches,omitempty"`
}

// New starts a Feed in the language of ctx, which must not end.
func New(ctx context.Context, links ui.Links) *Feed {
	return &Feed{
		ctx: ctx, links: links, drafts: map[string]*draft{}, threads: map[string]*thread{},
		calls: map[string]*call{}, questions: map[string]question{}, due: map[string]func(){},
		files: workspace.NewHistory(), delivered: map[uint64][]deliverable{}, workers: map[string]bool{},
	}
}

// Recall takes in an event that the page has from an earlier connection.
func (f *Feed) Recall(e *event.Event) {
	f.muted = true
	f.Event(e)
	f.muted, f.frame = false, frame{}
	clear(f.drafts) // the log does not tell which of them that connection left
}

// Event adds the patches that show e.
func (f *Feed) Event(e *event.Event) {
	f.seq, f.frame.Seq = e.Seq, e.Seq
	f.touched = f.files.Apply(*e)
	if !f.withinReview(e) {
		for _, show := range views {
			show(f, e)
		}
	}
	f.lastTime = e.Time
}

// Flush returns all that was added since the last call as one frame, which the page applies whole.
func (f *Feed) Flush() ([]byte, error) {
	for _, key := range f.dueOrder {
		f.due[key]()
	}
	f.due, f.dueOrder = map[string]func(){}, nil
	if f.err != nil {
		return nil, f.err
	}
	f.frame.Type = "patches"
	encoded, err := text.Marshal(f.frame)
	f.frame = frame{}
	return encoded, err
}

// ThreadID is the id of the element that holds a thread's log. The page begins with the main thread's alone;
// another thread shows once some view has made its element.
func ThreadID(thread string) string {
	return ui.ID("thread", thread)
}

func logOf(thread string) string { return "#" + ThreadID(thread) }
