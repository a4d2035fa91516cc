package index

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
	"golang.org/x/text/unicode/norm"
)

// language is how the words of a text are reduced.
type language struct {
	code     string
	detected whatlanggo.Lang
	stemmer  func(*snowballstem.Env) bool
	// compound is the number of letters from which a stem may be made of several words.
	compound int
}

const (
	compoundsOften  = 7
	compoundsSeldom = 11
)

var (
	inEnglish = &language{"en", whatlanggo.Eng, english.Stem, compoundsSeldom}
	inGerman  = &language{"de", whatlanggo.Deu, german.Stem, compoundsOften}
	// inOther has no stemmer. Its words' forms are found by their beginnings.
	inOther   = &language{"other", -1, func(*snowballstem.Env) bool { return false }, compoundsSeldom}
	languages = []*language{
		inEnglish,
		inGerman,
		{"ar", whatlanggo.Arb, arabic.Stem, compoundsSeldom},
		{"da", whatlanggo.Dan, danish.Stem, compoundsOften},
		{"es", whatlanggo.Spa, spanish.Stem, compoundsSeldom},
		{"fi", whatlanggo.Fin, finnish.Stem, compoundsOften},
		{"fr", whatlanggo.Fra, french.Stem, compoundsSeldom},
		{"hu", whatlanggo.Hun, hungarian.Stem, compoundsOften},
		{"it", whatlanggo.Ita, italian.Stem, compoundsSeldom},
		{"nl", whatlanggo.Nld, dutch.Stem, compoundsOften},
		{"no", whatlanggo.Nob, norwegian.Stem, compoundsOften},
		{"pt", whatlanggo.Por, portuguese.Stem, compoundsSeldom},
		{"ro", whatlanggo.Ron, romanian.Stem, compoundsSeldom},
		{"ru", whatlanggo.Rus, russian.Stem, compoundsSeldom},
		{"sv", whatlanggo.Swe, swedish.Stem, compoundsOften},
		{"tr", whatlanggo.Tur, turkish.Stem, compoundsSeldom},
	}
	// unstemmed are told apart only so that they are not taken for one of the above.
	unstemmed = []whatlanggo.Lang{
		whatlanggo.Pol, whatlanggo.Ces, whatlanggo.Hrv, whatlanggo.Lit, whatlanggo.Lav, whatlanggo.Vie, whatlanggo.Ind,
		whatlanggo.Ukr, whatlanggo.Bul, whatlanggo.Pes, whatlanggo.Urd,
	}
)

func languageNamed(code string) *language {
	for _, l := range languages {
		if l.code == code {
			return l
		}
	}
	return inOther
}

// detectLanguage judges by a few places of a text, since its start may be a cover or a table.
func detectLanguage(text []byte) *language {
	const places, each, enoughWords = 4, 200, 25
	sample := text
	if len(text) > places*each {
		sample = nil
		for i := range places {
			sample = append(append(sample, text[(len(text)-each)*(2*i+1)/(2*places):][:each]...), ' ')
		}
	}
	words := bytes.FieldsFunc(sample, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	letters := string(bytes.Join(words, []byte(" ")))
	among := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{}}
	for _, l := range languages {
		among.Whitelist[l.detected] = true
	}
	for _, l := range unstemmed {
		among.Whitelist[l] = true
	}
	found := whatlanggo.DetectWithOptions(letters, among)
	if len(words) < enoughWords && !found.IsReliable() && found.Script == unicode.Latin {
		among.Whitelist = map[whatlanggo.Lang]bool{whatlanggo.Eng: true, whatlanggo.Deu: true} // the page's languages are the likeliest
		found = whatlanggo.DetectWithOptions(letters, among)
	}
	for _, l := range languages {
		if l.detected == found.Lang {
			return l
		}
	}
	return inOther
}

var spelledUmlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

// stem takes a folded word. The result has no accents.
func (l *language) stem(word string) string {
	env := snowballstem.NewEnv(word)
	l.stemmer(env)
	stem := withoutAccents(strings.ToLower(env.Current()))
	if l == inGerman {
		stem = spelledUmlauts.Replace(stem)
	}
	if stem == "" {
		return word
	}
	return stem
}

var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// withoutAccents also drops the vowel points of Hebrew and Arabic. The marks of later scripts are letters in all but name.
func withoutAccents(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return word
	}
	return plainLetters.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
		if r < 'ܐ' && unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))))
}
