package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
)

// wireSize is about the size of a request as Chat Completions sends it.
func wireSize(request *model.Request) int {
	quoted := func(s string) int {
		raw, _ := json.Marshal(s)
		return len(raw)
	}
	size := 150 + quoted(request.System)
	for _, tool := range request.Tools {
		size += 70 + len(tool.Name) + quoted(tool.Description) + len(tool.Schema)
	}
	for _, message := range request.Messages {
		size += 45 + quoted(message.Text) + len(message.CallID)
		for _, call := range message.Calls {
			size += 65 + len(call.ID) + len(call.Name) + quoted(call.Arguments)
		}
	}
	return size
}

// strict is a provider with a real window, which counts tokens and writes the summaries.
type strict struct {
	window, bytesPerToken int
	named                 bool // whether its refusals name the window
	summary               string
	refusals              int
}

func (s *strict) serve(steps step) step {
	return func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		count := wireSize(request) / s.bytesPerToken
		if count > s.window {
			s.refusals++
			failure := &model.Error{Message: "The prompt is too long.", Overflow: true}
			if s.named {
				failure.Window = s.window
			}
			return nil, failure
		}
		answer := steps
		if request.Purpose == "summary" {
			answer = say(s.summary)
		}
		reply, err := answer(ctx, request, emit)
		counted := *reply
		counted.Usage.Input = count
		return &counted, err
	}
}

func strictFixture(t *testing.T, window int, steps ...step) (*fixture, *strict) {
	provider := &strict{window: window, bytesPerToken: 4, named: true, summary: "Notes."}
	return openFixture(t, harnesstest.NewStore(), window, provider.serve(inOrder(steps...))), provider
}

func numberedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line-%d %s\n", i, strings.Repeat("lorem ", 15))
	}
	return text.String()
}

func pages(n, lines int) (steps []step) {
	for i := range n {
		steps = append(steps, calls(read("offset", i*lines, "limit", lines)))
	}
	return steps
}

func stages(f *fixture) map[string]int {
	count := map[string]int{}
	for _, compacted := range dataOf[*event.ContextCompacted](f.Events()) {
		count[compacted.Stage]++
	}
	return count
}

func TestAThousandStepsOverFiveMegabytesInASmallWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long under the race detector")
	}
	plan := call("write_todos", "todos", []event.Todo{{Content: "Read the ledger", Status: "in_progress"}})
	f, provider := strictFixture(t, 32_000, slices.Concat([]step{plan}, pages(1000, 50), []step{call("grep", "pattern", "line-7 ", "path", "/worklog")})...)
	f.agent.Limits.ModelCalls = 1100
	ledger := numberedLines(50_000)
	wantEqual(t, len(ledger) > 5e6, true)
	f.upload("/f", ledger)
	f.ask("Audit the ledger of 2031.")

	wantEqual(t, provider.refusals, 0)
	last := textOf(f.lastRequest())
	wantIn(t, last, "Audit the ledger of 2031.", "in_progress: Read the ledger", "line-49999 ", "line-7 lorem")
	count, changes := stages(f), 0
	if count["summary"] == 0 || count["results"] < count["summary"] || count["results"] > 150 {
		t.Errorf("the stages were %v", count)
	}
	steps := slices.DeleteFunc(f.sent(), func(r *model.Request) bool { return r.Purpose != "step" })
	for i, request := range steps[1:] {
		if !strings.HasPrefix(textOf(request), textOf(steps[i])) {
			changes++
		}
	}
	wantEqual(t, changes <= count["summary"]+count["results"], true) // nothing else disturbs the provider's cache
}

func TestOneStepsResultsExceedTheWindow(t *testing.T) {
	var reads []model.Call
	for i := range 10 {
		reads = append(reads, read("offset", i*100, "limit", 100))
	}
	f, provider := strictFixture(t, 16_000, calls(reads...))
	f.upload("/f", numberedLines(1000))
	f.ask("Go.")
	wantEqual(t, fmt.Sprint(provider.refusals, stages(f), len(f.results())), "0 map[results:1] 10")

	// A stub leads to exactly the result that it stands for.
	for i, result := range f.results() {
		if stub := regexp.MustCompile(`(/worklog/\S+), offset=(\d+), limit=(\d+)`).FindStringSubmatch(result); stub != nil {
			var offset, limit int
			_, _ = fmt.Sscan(stub[2]+" "+stub[3], &offset, &limit)
			wantEqual(t, strings.Join(strings.Split(f.Content(stub[1]), "\n")[offset:offset+limit], "\n"), outputOf(f, f.lastRequest().Messages[2+i].CallID))
		}
	}
}

func outputOf(f *fixture, call string) string {
	finished := dataOf[*event.ToolFinished](f.Events())
	return finished[slices.IndexFunc(finished, func(d *event.ToolFinished) bool { return d.Call == call })].Output
}

func TestAHugeMessageGoesToAFile(t *testing.T) {
	f, provider := strictFixture(t, 8192)
	message := "Please check this.\n" + numberedLines(2000) + "Is it right?"
	f.ask(message)
	text := textOf(f.lastRequest())
	wantIn(t, text, "Please check this.", "Is it right?")
	wantEqual(t, f.Content(regexp.MustCompile(`/worklog/\S+md`).FindString(text)), message)
	wantEqual(t, provider.refusals, 0)
}

func TestAnOverflowTeachesTheWindow(t *testing.T) {
	for _, named := range []bool{true, false} {
		f, provider := strictFixture(t, 200_000, slices.Concat(pages(40, 50), []step{say("first")}, pages(40, 51))...)
		provider.window, provider.named = 20_000, named
		f.upload("/f", numberedLines(3000))
		f.ask("One.")
		f.ask("Two.")
		wantEqual(t, provider.refusals, 1)
	}
}

func TestTheProvidersCountsCorrectTheEstimate(t *testing.T) {
	f, provider := strictFixture(t, 64_000, pages(60, 50)...)
	provider.bytesPerToken = 1
	f.upload("/f", numberedLines(3000))
	f.ask("Go.")
	wantEqual(t, provider.refusals, 0)
}

func TestATinyWindowIsNamedAsTheCause(t *testing.T) {
	f, _ := strictFixture(t, 2048)
	wantIn(t, f.end(f.send("Go."), event.Failed).Error, "2048 tokens is too small")
}

// The fixture checks every request's pairing.
func TestEveryRequestFitsWhateverTheHistory(t *testing.T) {
	seeds := uint64(60)
	if testing.Short() {
		seeds = 5
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 3))
		window := []int{8000, 8192, 12_000, 16_000, 32_000, 128_000, 1_000_000}[seed%7]
		words := func() string {
			piece := []string{"lorem ipsum ", "\"\\\n\t", "売上高", "1,2;"}[random.IntN(4)]
			size := []int{20, 20, 300, 300, 3000, min(window, 200_000), min(6*window, 600_000)}[random.IntN(7)]
			return fmt.Sprint(random.Int64(), strings.Repeat(piece, random.IntN(size)/len(piece)))
		}
		f, provider := strictFixture(t, window)
		f.upload("/f", numberedLines(3000))
		for turn := range 3 {
			var steps []step
			for range random.IntN(12) {
				r := model.Reply{Text: []string{"", words()}[random.IntN(4)/3]}
				for range []int{1, 1, 2, 10, 40}[random.IntN(5)] {
					next := read("offset", random.IntN(3000), "limit", 1+random.IntN(300))
					if random.IntN(10) == 0 {
						next = use("write_file", "file_path", []string{"/g", "/memory/MEMORY.md"}[random.IntN(2)], "content", words())
					}
					r.Calls = append(r.Calls, next)
				}
				steps = append(steps, reply(r))
			}
			f.policy, provider.summary = provider.serve(inOrder(append(steps, say(words()))...)), words()
			request := fmt.Sprint("Request ", turn, ".")
			f.ask(request + words())
			wantIn(t, textOf(f.lastRequest()), request)
		}
		if provider.refusals > 0 {
			t.Fatalf("seed %d: %d requests did not fit %d tokens", seed, provider.refusals, window)
		}

		// The log alone gives the same context again.
		f.policy = provider.serve(say("done"))
		again := openFixture(t, f.Cut(int(f.last())), window, f.policy)
		f.ask("Last.")
		again.ask("Last.")
		wantEqual(t, textOf(again.lastRequest()) == textOf(f.lastRequest()), true)
	}
}

func TestAStepThatIsTooLargeStillGivesItsResults(t *testing.T) {
	cutOff := model.Call{Name: "write_file", Arguments: `{"file_path": "/r", "content": "` + strings.Repeat("word ", 4000)}
	f, provider := strictFixture(t, 8192, reply(model.Reply{Stop: model.Length, Calls: []model.Call{cutOff}}))
	f.ask("Go.")
	wantIn(t, textOf(f.lastRequest()), "Your reply reached the output limit")
	wantEqual(t, provider.refusals, 0)
}

func TestTheUsersWordsOutliveAFailedRunAndARefusedSummary(t *testing.T) {
	f, _ := strictFixture(t, 8192, slices.Concat([]step{call("ask_user", "question", "Which year?")}, pages(80, 15))...)
	serve := f.policy
	f.policy = func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if request.Purpose == "summary" {
			return nil, &model.Error{Message: "The content filter refuses this."}
		}
		return serve(ctx, request, emit)
	}
	f.upload("/f", numberedLines(1200))
	f.agent.Limits.ModelCalls = 3
	f.send("Audit the ledger.")
	f.answer("Only 2031.")
	f.end(0, event.Failed)
	f.agent.Limits.ModelCalls = 0
	f.ask("Go on.")
	wantEqual(t, stages(f)["summary"] > 0, true)
	wantIn(t, textOf(f.lastRequest()), "Audit the ledger.", "Only 2031.", "Go on.")
}
