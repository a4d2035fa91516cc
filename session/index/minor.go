package index

import (
	"strings"
	"sync"
)

// minorWords are, by language and without accents, the articles, pronouns, auxiliaries, prepositions and conjunctions that say little
// of what is looked for. Rarity alone does not tell them: a question's words are rare in the texts that answer it. No negation is here.
var minorWords = sync.OnceValue(func() map[string]map[string]bool {
	all := map[string]map[string]bool{}
	for code, words := range map[string]string{
		"en": `a about all also am an and any are as at be been being both but by can could did do does each for from had has have he her
			his how i if in into is it its many may me might much must my of on or other our s shall she should so some such than that the
			their them then there these they this those to us was we were what when where which while who whom whose why will with would
			you your`,
		"de": `aber alle als am an auch auf aus bei bin da darf das dass dem den der des die dies diese diesem diesen dieser dieses du durch
			ein eine einem einen einer eines er es fur gibt haben hat hatte ich ihr ihre im in ist kann konnen man mein meine mir mit muss
			oder sein seine sich sie sind so soll uber um und uns unser unsere viel viele vom von wann war waren warum was welche welchem
			welchen welcher welches wem wen wenn wer werden wie wir wird wo wurde wurden zu zum zur`,
		"es": `a al como con cual cuales cuando cuanta cuantas cuanto cuantos de del donde el en es esta este fue ha la las lo los o para por
			que quien quienes se son su sus un una y`,
		"fr": `a au aux avec ce ces cette combien comment d dans de des du elle en est et il ils je l la le les nous ou par pour pourquoi qu
			quand que quel quelle quelles quels qui quoi s sa se ses son sont sur un une vous`,
		"it": `a al alla che chi come con cosa da dei del della delle di dove e gli ha i il in l la le lo o per perche qual quale quali quando
			quanti quanto si sono su un una`,
		"nl": `aan als bij dat de die dit door een en er heeft het hoe hoeveel ik in is met of om op te van voor waar waarom wanneer was wat
			we welk welke wie wordt zijn`,
		"pt": `a ao as com como da das de do dos e em foi na no o onde os ou para por quais qual quando quanto quantos que quem se um uma`,
		"ru": `а был была были было в где для зачем и из или к как какая какие какое какои когда кто ли на о от по почему с сколько у что это`,
	} {
		all[code] = map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			all[code][word] = true
		}
	}
	return all
})
