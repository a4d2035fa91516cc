package xlsx

import (
	"strconv"

	"github.com/werkbank/werkbank/harness/office"
)

// style is what a cell's looks say about its meaning.
type style struct {
	format
	struck bool
}

type font struct {
	Strike *struct {
		Value string `xml:"val,attr"`
	} `xml:"strike"`
}

func (f font) isStruck() bool { return f.Strike != nil && isOn(f.Strike.Value) }

func (b *Book) readStyles(part *office.Part) error {
	var styles struct {
		Custom []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Fonts []font `xml:"fonts>font"`
		Cells []struct {
			ID   int  `xml:"numFmtId,attr"`
			Font uint `xml:"fontId,attr"`
		} `xml:"cellXfs>xf"`
		Conditional []struct {
			Font font `xml:"font"`
		} `xml:"dxfs>dxf"`
	}
	err := part.Decode(&styles)
	custom := map[int]format{}
	for _, c := range styles.Custom {
		custom[c.ID] = parseFormat(c.Code)
	}
	for _, cell := range styles.Cells {
		f, found := custom[cell.ID]
		if !found {
			f = builtIn(cell.ID)
		}
		b.styles = append(b.styles, style{f, cell.Font < uint(len(styles.Fonts)) && styles.Fonts[cell.Font].isStruck()})
	}
	for i, conditional := range styles.Conditional {
		if conditional.Font.isStruck() {
			b.strikingRules = append(b.strikingRules, strconv.Itoa(i))
		}
	}
	return err
}

func (b *Book) style(id string) style {
	if id == "" {
		id = "0" // spares making an error for most cells
	}
	index, _ := strconv.Atoi(id)
	if index < 0 || index >= len(b.styles) {
		return style{}
	}
	return b.styles[index]
}
