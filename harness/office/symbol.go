package office

import "strings"

// Symbols turns text in the Symbol or Wingdings font into the characters that it shows. These fonts put
// their signs at the codes of letters, or at those codes plus U+F000.
func Symbols(font, text string) string {
	var codes, signs string
	switch strings.ToLower(font) {
	case "symbol":
		codes = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz\"$'-@^\\¢£¥«¬\u00ad®¯°±²³´µ¶·¸¹º»¼ÆÇÈÌÎÒÓÔÕÖ×ØÙÚÛÜÞâãäåò"
		signs = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ∀∃∋−≅⊥∴′≤∞↔←↑→↓°±″≥×∝∂•÷≠≡≈…∅∩∪⊂∈®©™∏√⋅¬∧∨⇔⇐⇒®©™∑∫"
	case "wingdings":
		codes = "(*JKLlnopqrux\u009f¡§¨Øßàáâçèéêïðûüýþ"
		signs = "☎✉☺😐☹●■☐☐☐☐◆☒•○▪☐➢←→↑↓←→↑↓⇦⇨✗✓☒☑"
	case "wingdings 2":
		codes = "OPQRST£"
		signs = "✗✓☒☑☒☒☐"
	default:
		return text
	}
	from, to := []rune(codes), []rune(signs)
	return strings.Map(func(r rune) rune {
		code := r
		if r>>8 == 0xf0 {
			code &= 0xff
		}
		for i := range from {
			if from[i] == code {
				return to[i]
			}
		}
		if code == ' ' || code < 0x7f && strings.EqualFold(font, "symbol") {
			return code // its digits and punctuation are the usual ones
		}
		return r
	}, text)
}

// Raised writes a superscript number with superscript digits, lest 10⁶ read as 106. Other text, such as the
// end of "1st", stays as it is.
func Raised(text string) string {
	if strings.Trim(text, "0123456789+-−,() ") != "" {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '0' && r <= '9':
			return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
		case r == '-' || r == '−':
			return '⁻'
		case r == '+':
			return '⁺'
		}
		return r
	}, text)
}

// RaisedAfter also raises a letter that marks a note on a figure. The ends of ordinals, as in 1st, 2nd and 2e, stay as they are.
func RaisedAfter(before, text string) string {
	letter := strings.TrimSuffix(text, ")")
	if at := strings.Index("abcdfg", letter); len(letter) == 1 && at >= 0 && strings.TrimRight(before, "0123456789%") != before {
		return string([]rune("ᵃᵇᶜᵈᶠᵍ")[at]) + text[1:]
	}
	return Raised(text)
}
