package provider_test

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func TestArgumentsAreAlwaysAnObject(t *testing.T) {
	for _, good := range []string{`{ "a": 1 }`, `{"a":"\uD83D\ude00"}`, `{"a":"\\ud83d"}`} {
		providertest.Equal(t, provider.Arguments(model.Call{Arguments: good}), good)
	}
	for _, bad := range []string{`{"a":`, `[1]`, `null`, `{}{}`, `{"a":"\ud83d"}`, `{"a":"\ude00"}`, `{"a":"\ud83d\n"}`} {
		var got map[string]string
		providertest.Equal(t, json.Unmarshal([]byte(provider.Arguments(model.Call{Arguments: bad})), &got), nil)
		providertest.Equal(t, got, map[string]string{"invalid_arguments": bad})
	}
}

func TestIDsStayDistinct(t *testing.T) {
	allowed, seen := regexp.MustCompile(`^[\w-]{1,40}$`), map[string]bool{}
	for _, id := range []string{"", "a.b", "a:b", "a_b", strings.Repeat("x", 41), strings.Repeat("x", 42)} {
		got := provider.PlainID(id, 40)
		if !allowed.MatchString(got) || seen[got] {
			t.Errorf("%q became %q", id, got)
		}
		seen[got] = true
	}
}

func TestArrangeLosesNothingWhateverTheSlots(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []provider.Slot{{Reasoning: json.RawMessage(`{}`)}, {Call: true}, {Text: 1}, {Text: 2}, {Text: 3}}
	for range 2000 {
		message := &model.Message{Role: model.Assistant, Text: []string{"", "a", "äb", "a b", "ab "}[random.IntN(5)], Calls: make([]model.Call, random.IntN(3))}
		var slots []provider.Slot
		for range random.IntN(5) {
			slots = append(slots, kinds[random.IntN(len(kinds))])
		}
		blocks := provider.Arrange(message, slots)
		var text strings.Builder
		calls := 0
		for _, block := range blocks {
			text.WriteString(strings.ToValidUTF8(block.Text, "?"))
			if block.Call != nil {
				calls++
			}
		}
		sameText := strings.ReplaceAll(text.String(), " ", "") == strings.ReplaceAll(provider.Text(message), " ", "")
		if !sameText || calls != len(message.Calls) || len(blocks) == 0 || blocks[len(blocks)-1].Reasoning != nil {
			t.Fatalf("%q with %d calls in %+v became %+v", message.Text, len(message.Calls), slots, blocks)
		}
	}
}
