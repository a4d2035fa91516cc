package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMessagesAreLoadedOnlyIfTheyAreNotAtHand(t *testing.T) {
	path := filepath.Join(t.TempDir(), "messages.db")
	x := OpenMessages(path)
	defer func() { must(t, x.Close()) }()
	at, loads := Stamp{1, 1}, 0
	ask := func(wantHolds bool, wantLoads int, terms ...string) {
		t.Helper()
		holding, _ := x.Holding([]Question{{"c", at, terms}}, func(string) (Stamp, []string, error) {
			loads++
			return at, []string{"red apple", strings.Repeat("x", rowBytes), "green pear", "plum"}, nil
		})
		if holding["c"] != wantHolds || loads != wantLoads {
			t.Errorf("%q: got %t after %d loads", terms, holding["c"], loads)
		}
	}
	ask(true, 1, "ppl", "red")
	ask(true, 1, "n p")
	ask(false, 1, "pear", "plum")
	at = Stamp{1, 2}
	ask(false, 2, "pear", "plum")
	must(t, x.Close())
	must(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 5000), 0o600))
	x = OpenMessages(path)
	ask(true, 3, "plum")
	ask(true, 3, "plum")
}

func TestAConversationThatIsDeletedWhileItIsLoadedIsNotStored(t *testing.T) {
	path := filepath.Join(t.TempDir(), "messages.db")
	x := OpenMessages(path)
	defer x.Close()
	_, err := x.Holding([]Question{{Conversation: "gone"}, {Conversation: "kept"}}, func(id string) (Stamp, []string, error) {
		return Stamp{}, []string{id + "word"}, x.Forget("gone")
	})
	must(t, err)
	if raw := bytesBeside(t, path); bytes.Contains(raw, []byte("goneword")) || !bytes.Contains(raw, []byte("keptword")) {
		t.Error("the wrong words are stored")
	}
}

// BenchmarkMessages looks through 2,000 conversations of 20 KB for a word that none has.
func BenchmarkMessages(b *testing.B) {
	x, author := OpenMessages(filepath.Join(b.TempDir(), "messages.db")), newAuthor()
	defer x.Close()
	var questions []Question
	for i := range 2000 {
		questions = append(questions, Question{Conversation: fmt.Sprint(i), Terms: []string{"zeppelin"}})
	}
	ask := func() {
		_, err := x.Holding(questions, func(string) (at Stamp, texts []string, err error) {
			for range 20 {
				texts = append(texts, strings.ReplaceAll(author.prose(1000), "\n", " "))
			}
			return at, texts, nil
		})
		must(b, err)
	}
	ask()
	before := cpuTime()
	for b.Loop() {
		ask()
	}
	b.ReportMetric(milliseconds(cpuTime()-before)/float64(b.N), "cpu-ms/op")
}

func TestNoCopyOfAForgottenConversationIsLeft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "messages.db")
	x, random := OpenMessages(path), rand.New(rand.NewPCG(5, 6))
	defer x.Close()
	present := random.Perm(400)
	for round := int64(0); len(present) > 0; round++ {
		var questions []Question
		for _, n := range present {
			if round == 0 || random.IntN(20) == 0 {
				questions = append(questions, Question{Conversation: fmt.Sprintf("%03d", n), At: Stamp{round, 0}})
			}
		}
		_, err := x.Holding(questions, func(id string) (Stamp, []string, error) {
			return Stamp{round, 0}, []string{strings.Repeat("word"+id, 1+random.IntN(300))}, nil
		})
		must(t, err)
		random.Shuffle(len(present), func(i, j int) { present[i], present[j] = present[j], present[i] })
		for _, n := range present[:10] {
			must(t, x.Forget(fmt.Sprintf("%03d", n)))
		}
		raw := bytesBeside(t, path)
		for _, n := range present[:10] {
			if bytes.Contains(raw, fmt.Appendf(nil, "word%03d", n)) {
				t.Errorf("round %d: conversation %d is left", round, n)
			}
		}
		present = present[10:]
	}
	must(t, Verify(path))
}
