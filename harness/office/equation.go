package office

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Equation writes an Office equation on one line, as in x=(-b±√(b^2-4ac))/(2a).
func Equation(n *Node) string {
	if n == nil || strings.HasSuffix(n.Name, "Pr") {
		return ""
	}
	part := func(name string) string { return Equation(n.Child(name)) }
	script := func(sign, name string) string {
		if text := part(name); text != "" {
			return sign + operand(text)
		}
		return ""
	}
	setting := func(name, otherwise string) string {
		if s := n.Child(n.Name+"Pr", name); s != nil {
			return s.Attr("val")
		}
		return otherwise
	}
	each := func(name, between string) string {
		var parts []string
		for c := range n.All(name) {
			parts = append(parts, Equation(c))
		}
		return strings.Join(parts, between)
	}
	switch n.Name {
	case "m:t", "w:t", "a:t":
		return n.Text
	case "w:del":
		return Mark("deleted", each("", ""))
	case "m:f":
		if setting("m:type", "") == "noBar" {
			return part("m:num") + " choose " + part("m:den")
		}
		return operand(part("m:num")) + "/" + operand(part("m:den"))
	case "m:sSup", "m:sSub", "m:sSubSup":
		return part("m:e") + script("_", "m:sub") + script("^", "m:sup")
	case "m:sPre":
		return script("_", "m:sub") + script("^", "m:sup") + " " + part("m:e")
	case "m:rad":
		if degree := part("m:deg"); degree != "" {
			return operand(part("m:e")) + "^(1/" + operand(degree) + ")"
		}
		return "√" + operand(part("m:e"))
	case "m:nary":
		return cmp.Or(setting("m:chr", ""), "∫") + script("_", "m:sub") + script("^", "m:sup") + " " + part("m:e")
	case "m:d":
		return setting("m:begChr", "(") + each("m:e", setting("m:sepChr", "|")) + setting("m:endChr", ")")
	case "m:func":
		return part("m:fName") + " " + operand(part("m:e"))
	case "m:limLow":
		return part("m:e") + script("_", "m:lim")
	case "m:limUpp":
		return part("m:e") + script("^", "m:lim")
	case "m:acc":
		return operand(part("m:e")) + setting("m:chr", "\u0302")
	case "m:bar":
		return operand(part("m:e")) + "\u0305"
	case "m:m":
		return "[" + each("m:mr", "; ") + "]"
	case "m:mr":
		return each("m:e", ", ")
	case "m:eqArr":
		return each("m:e", "; ")
	case "m:oMathPara":
		return each("m:oMath", "\n")
	}
	return each("", "")
}

// operand brackets anything but one sign, one number or one bracket.
func operand(text string) string {
	number := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	bracket := strings.HasPrefix(text, "(") && strings.IndexByte(text, ')') == len(text)-1
	if number || bracket || utf8.RuneCountInString(text) == 1 {
		return text
	}
	return "(" + text + ")"
}
