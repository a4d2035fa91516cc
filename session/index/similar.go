package index

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/werkbank/werkbank/harness/text"
)

const (
	maxSimilar = 50
	// Of wordsPerChange words, one may differ between two passages that are nearly the same.
	wordsPerChange = 15
)

// weighty are the English and German words that no two passages may differ in and be folded: numbers, units, negations,
// and those that say who must and who may.
var weighty = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(`
		zero nil one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
		nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions billion
		billions trillion dozen half third thirds quarter quarters once twice thrice single double triple first second fourth fifth
		sixth seventh eighth ninth tenth eleventh twelfth last both all any percent cent cents euro euros dollar dollars pound pounds
		hour hours day days week weeks month months year years daily weekly monthly quarterly yearly annual annually business calendar
		january february march april may june july august september october november december
		monday tuesday wednesday thursday friday saturday sunday
		no not non none nor neither never nothing nobody nowhere cannot t without unless except only shall must can should
		and or before after more less above below least most minimum maximum plus minus net gross
		null ein eine einem einen einer eines eins beide alle euro prozent januar februar marz mai juni juli oktober dezember mittwoch
		nicht nichts nie niemals niemand nirgends weder noch ohne ausser ausgenommen nur muss mussen darf durfen kann konnen soll sollen
		und oder vor nach mehr weniger uber unter mindestens hochstens zuzuglich abzuglich netto brutto`) {
		all[word] = true
	}
	return all
})

// weightyParts make a word weighty wherever they stand in it, since German writes its numbers and units as compounds.
var weightyParts = strings.Fields(`zwei drei vier funf sechs sieben acht neun zehn elf zwolf zwanzig sechzig siebzig hundert tausend
	million milliard halb halft dritt siebt erst letzt doppel dutzend einmal einfach kein stund tag woch monat quartal jahr
	teenth tieth dredth sandth fold`)

func isWeighty(word string) bool {
	return weighty()[word] || slices.ContainsFunc(weightyParts, func(part string) bool { return strings.Contains(word, part) })
}

// gist is a passage as it is compared with others.
type gist struct {
	passage
	own []word
	// figures are its digits with their signs and separators, its symbols, and all of what is marked as removed.
	figures string
}

func gistOf(p passage) *gist {
	start, end := p.bounds()
	var figures strings.Builder
	for field := range strings.FieldsSeq(p.text[start:end]) {
		if strings.ContainsFunc(field, func(r rune) bool { return unicode.IsNumber(r) || unicode.IsSymbol(r) || r == '%' }) || field == "-" {
			figures.WriteString(strings.TrimRight(field, ".,;:") + " ")
		}
	}
	for _, s := range spansOf(p.text[start:end], false) {
		if s.removed {
			figures.WriteString(p.text[start:end][s.start:s.end])
		}
	}
	return &gist{p, p.words[p.wordsBefore[p.first]:p.wordsBefore[p.end]], figures.String()}
}

// repeats reports whether a passage says nothing that a better one does not. In doubt, it does not.
func (g *gist) repeats(better *gist) bool {
	allowed := min(len(g.own), len(better.own)) / wordsPerChange
	if l := g.from.language; l != better.from.language || l != inEnglish && l != inGerman {
		allowed = 0 // their weighty words are not known
	}
	if max(len(g.own)-len(better.own), len(better.own)-len(g.own)) > allowed || g.figures != better.figures {
		return false
	}
	if g.from.file.Path == better.from.file.Path && g.headings != better.headings {
		return false
	}
	for t, worth := range g.named {
		if worth > 0 && better.named[t] == 0 {
			return false
		}
	}
	mine, theirs, ok := differences(g.own, better.own, allowed)
	if !ok || slices.ContainsFunc(mine, g.matters) || slices.ContainsFunc(theirs, better.matters) {
		return false
	}
	for _, i := range mine {
		if slices.ContainsFunc(theirs, func(j int) bool { return mayBeOpposites(g.own[i].plain, better.own[j].plain) }) {
			return false
		}
	}
	return true
}

// matters reports whether a word is one of the query's, is weighty, or may be a figure's unit.
func (g *gist) matters(i int) bool {
	isAsked := slices.ContainsFunc(g.passage.own(), func(m match) bool { return m.word == g.wordsBefore[g.first]+i })
	isFigure := func(w word) bool { return strings.ContainsFunc(w.plain, unicode.IsNumber) }
	return isAsked || isWeighty(g.own[i].plain) || text.IsUnspaced([]rune(g.own[i].plain + " ")[0]) ||
		slices.ContainsFunc(g.own[max(i-1, 0):min(i+2, len(g.own))], isFigure)
}

// mayBeOpposites is true of the likes of valid and invalid, included and excluded, or lessor and lessee; and of a word that has moved.
func mayBeOpposites(a, b string) bool {
	const shared = 4
	return len(a) >= shared && len(b) >= shared && (a[:shared] == b[:shared] || a[len(a)-shared:] == b[len(b)-shared:]) || a == b
}

// differences gives the places of the words that only one of two passages has, unless either has more than are allowed.
func differences(a, b []word, allowed int) (onlyA, onlyB []int, ok bool) {
	i, j := 0, 0
	for i < len(a) || j < len(b) {
		if i < len(a) && j < len(b) && a[i].plain == b[j].plain {
			i, j = i+1, j+1
			continue
		}
		skipA, skipB, found := realign(a[i:], b[j:], allowed-len(onlyA), allowed-len(onlyB))
		if !found {
			return nil, nil, false
		}
		for ; skipA > 0; skipA, i = skipA-1, i+1 {
			onlyA = append(onlyA, i)
		}
		for ; skipB > 0; skipB, j = skipB-1, j+1 {
			onlyB = append(onlyB, j)
		}
	}
	return onlyA, onlyB, true
}

// realign finds the fewest words to pass over, after which two passages go on alike.
func realign(a, b []word, mostA, mostB int) (skipA, skipB int, found bool) {
	const run = 2
	mostA, mostB = min(mostA, len(a), 8), min(mostB, len(b), 8)
	for total := 1; total <= mostA+mostB; total++ {
		for skipA = max(total-mostB, 0); skipA <= min(total, mostA); skipA++ {
			restA, restB := a[skipA:], b[total-skipA:]
			if slices.EqualFunc(restA[:min(run, len(restA))], restB[:min(run, len(restB))], func(x, y word) bool { return x.plain == y.plain }) {
				return skipA, total - skipA, true
			}
		}
	}
	return 0, 0, false
}
