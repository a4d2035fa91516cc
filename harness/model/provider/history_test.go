package provider

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
)

func TestArgumentsAreAlwaysAnObject(t *testing.T) {
	for _, good := range []string{`{ "a": 1 }`, `{"a":"\uD83D\ude00"}`, `{"a":"\\ud83d"}`} {
		if got := argumentsOf(model.Call{Arguments: good}); got != good {
			t.Errorf("%s became %s", good, got)
		}
	}
	for _, bad := range []string{`{"a":`, `[1]`, `null`, `{}{}`, `{"a":"\ud83d"}`, `{"a":"\ude00"}`, `{"a":"\ud83d\n"}`} {
		var got map[string]string
		err := json.Unmarshal([]byte(argumentsOf(model.Call{Arguments: bad})), &got)
		if err != nil || len(got) != 1 || got["invalid_arguments"] != bad {
			t.Errorf("%s became %v, %v", bad, got, err)
		}
	}
}

func TestIDsStayDistinct(t *testing.T) {
	allowed, seen := regexp.MustCompile(`^[\w-]{1,40}$`), map[string]bool{}
	for _, id := range []string{"", "a.b", "a:b", "a_b", strings.Repeat("x", 41), strings.Repeat("x", 42)} {
		got := plainID(id, 40)
		if !allowed.MatchString(got) || seen[got] {
			t.Errorf("%q became %q", id, got)
		}
		seen[got] = true
	}
}

func TestArrangeLosesNothingWhateverTheSlots(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []slot{{Reasoning: json.RawMessage(`{}`)}, {Call: true}, {Text: 1}, {Text: 2}, {Text: 3}}
	for range 2000 {
		message := &model.Message{Role: model.Assistant, Text: []string{"", "a", "äb", "a b", "ab "}[random.IntN(5)],
			Calls: make([]model.Call, random.IntN(3))}
		var slots []slot
		for range random.IntN(5) {
			slots = append(slots, kinds[random.IntN(len(kinds))])
		}
		blocks := arrange(message, slots)
		var text strings.Builder
		calls := 0
		for _, block := range blocks {
			text.WriteString(strings.ToValidUTF8(block.Text, "?"))
			if block.Call != nil {
				calls++
			}
		}
		sameText := strings.ReplaceAll(text.String(), " ", "") == strings.ReplaceAll(textOf(message), " ", "")
		if !sameText || calls != len(message.Calls) || len(blocks) == 0 || blocks[len(blocks)-1].Reasoning != nil {
			t.Fatalf("%q with %d calls in %+v became %+v", message.Text, len(message.Calls), slots, blocks)
		}
	}
}
