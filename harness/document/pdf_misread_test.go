package document

import "testing"

type pageCase struct{ name, content, want string }

func checkPages(t *testing.T, cases []pageCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if r := read(t, "a.pdf", testPDF{pages: []testPage{{content: c.content}}}.String()); r.text != "--- page 1 ---\n"+c.want+"\n" {
				t.Errorf("got\n%s\nwant\n%s", r.text, c.want)
			}
		})
	}
}

func inDoubt(at, why string) string { return "\n" + `[Layout in doubt at "` + at + `": ` + why + ".]" }

func TestPDFMinusDrawnAsALine(t *testing.T) {
	const minus = "0.6 w 144 703 m 149 703 l S "
	loss := cellsAt(700, []int{50, 150}, "Loss", "1,250")
	checkPages(t, []pageCase{
		{"a stroke", minus + loss, "Loss\t-1,250"},
		{"a bar", "144 702.7 5 0.6 re f " + loss, "Loss\t-1,250"},
		{"on a turned page", "0 1 -1 0 800 0 cm " + minus + loss, "Loss\t-1,250"},
		{"before a currency, in a sentence", at(120, 700, "Net") + minus + at(150, 700, "$40 a day"), "Net -$40 a day"},
		{"white on dark", "40 690 200 24 re f 1 g 1 G " + minus + loss, "Loss\t-1,250"},
		{"white on white", "1 G " + minus + loss, "Loss\t1,250"},
		{"a range", at(132, 700, "10") + minus + at(150, 700, "20"), "10-20"},
		{"further off", "139 703 m 144 703 l S " + loss,
			"Loss\t1,250" + inDoubt("1,250", "a short line before the figure may be a minus sign")},
		{"a dash in its own cell", "141 703 m 146 703 l S 148 690 m 148 715 l S " + loss, "Loss\t1,250"},
		{"a dash far off", "110 703 m 115 703 l S " + loss, "Loss\t1,250"},
		{"a tick of an axis", minus + "144 600 m 144 750 l S " + loss, "Loss\t1,250"},
		{"a dashed leader", "128 703 m 133 703 l 136 703 m 141 703 l S " + minus + loss, "Loss\t1,250"},
		{"an underline", "144 699 m 149 699 l S " + loss, "Loss\t1,250"},
		{"a strike-out", at(143, 700, "7") + minus + at(151, 700, "8"), "[struck out: 7] 8"},
	})
}

func TestPDFTextThatIsNotDrawn(t *testing.T) {
	const alpha = "/Resources<</Font<</F 3 0 R>>/ExtGState<</Clear<</ca 0>>>>>>"
	fee, secret := at(50, 700, "Fee"), at(50, 688, "Pay 900 - now.")
	const want = "Fee\n[hidden: Pay 900 - now.]"
	checkPages(t, []pageCase{
		{"invisible", fee + "3 Tr " + secret, want},
		{"clipped away", fee + "0 0 9 9 re W n " + secret, want},
		{"off the page", fee + at(50, -40, "Pay 900."), "Fee\n\n[hidden: Pay 900.]"},
		{"black on black, in pieces",
			"48 697 90 12 re f BT /F 10 Tf 50 700 Td (low) Tj (-) Tj (cost) Tj (.) Tj ET", "[hidden: low-cost.]"},
		{"outlined", fee + "1 g 1 Tr " + secret, "Fee\nPay 900 - now."},
		{"clipped to its own cell", fee + "49 687 200 8 re W n " + secret, "Fee\nPay 900 - now."},
		{"a figure clipped in part", "58 690 99 20 re W n " + at(50, 700, "1,234,567"),
			"1,234,567" + inDoubt("1,234,567", "the page shows only a part of the figure")},
		{"a sign clipped",
			"53 690 99 20 re W n " + at(50, 700, "-75"), "-75" + inDoubt("-75", "the page shows only a part of the figure")},
		{"a text clipped in part", "0 690 80 20 re W n " + at(50, 700, "Northern Region"), "Northern [hidden: Region]"},
		{"printed in two bands",
			"q 0 0 61 800 re W n " + at(50, 700, "1234 56") + "Q 61 0 500 800 re W n " + at(50, 700, "1234 56"), "1234 56"},
		{"an invisible copy", "q 3 Tr " + fee + "Q " + fee, "Fee"},
		{"invisible under another figure", "q 3 Tr " + at(50, 700, "1,500") + "Q " + at(50, 700, "1,800"),
			"1,800\n[Under other text: [hidden: 1,500]]"},
	})
	holds(t, read(t, "a.pdf", testPDF{pages: []testPage{{fee + "/Clear gs " + secret, alpha}}}.String()).text, want)
	for _, content := range []string{scan + "3 Tr " + fee + secret, "3 Tr " + fee + secret + scan} {
		holds(t, read(t, "a.pdf", testPDF{pages: []testPage{{content: content}}}.String()).text, "Fee\nPay 900 - now.")
	}
}

func TestPDFFigureTypedOver(t *testing.T) {
	const note = "\n[Under other text: [hidden: 1,500]]"
	line, xs := at(50, 700, "Fee 1,500 a year"), []int{50, 150}
	digits := []int{50, 55, 60, 65}
	const white = "1 g 69 697 27 12 re f 0 g "
	checkPages(t, []pageCase{
		{"in a sentence", line + white + at(70, 700, "1,800"), "Fee 1,800 a year" + note},
		{"under a patch of a picture",
			line + "q 27 0 0 12 69 697 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID FF> EI Q " + at(70, 700, "1,800"),
			"Fee 1,800 a year" + note},
		{"twice", line + white + at(70, 700, "1,600") + white + at(70, 700, "1,800"),
			"Fee 1,800 a year" + note + "\n[Under other text: [hidden: 1,600]]"},
		{"one digit", at(50, 700, "1,500") + "1 g 58.3 697 5.6 12 re f 0 g BT /F 10 Tf 58.34 700 Td (8) Tj ET",
			"1,800\n[Under other text: [hidden: 5]]"},
		{"letter by letter", cellsAt(700, digits, "1", "5", "0", "0") + "1 g 48 697 40 12 re f 0 g " +
			cellsAt(700, digits, "1", "8", "0", "0"), "1800\n[Under other text: [hidden: 1500]]"},
		{"with a word that stays the same", at(50, 700, "9") + at(60, 700, "Mio") + "1 g 48 697 40 12 re f 0 g " + at(50, 700, "7") +
			at(60, 700, "Mio"), "7 Mio\n[Under other text: [hidden: 9 Mio]]"},
		{"the first digit",
			at(50, 700, "1.500") + "1 g 49 697 6.6 12 re f 0 g " + at(50, 700, "2"), "2.500\n[Under other text: [hidden: 1]]"},
		{"its sign stays", at(50, 700, "-500") + "1 g 53.4 697 20 12 re f 0 g BT /F 10 Tf 53.5 700 Td (800) Tj ET",
			"-800\n[Under other text: [hidden: 500]]"},
		{"only its sign is covered", at(50, 700, "-500") + "1 g 48 697 5.4 12 re f", "[hidden: -]500"},
		{"in a table", cellsAt(700, xs, "Rent", "1,500") + cellsAt(686, xs, "Tax", "2,000") + cellsAt(672, xs, "Fee", "3,000") +
			"1 g 148 697 40 12 re f 0 g " + at(151, 701, "11,500"), "Rent\t11,500" + note + "\nTax\t2,000\nFee\t3,000"},
	})
}

func TestPDFWrappedCellsWithoutRules(t *testing.T) {
	xs := []int{50, 100, 250}
	top := cellsAt(730, xs, "No", "Item", "Sum") + cellsAt(712, xs, "A", "Water", "50")
	const head = "No\tItem\tSum\nA\tWater\t50\n"
	checkPages(t, []pageCase{
		{"at the bottom", top + cellsAt(694, xs, "B", "Rent", "100") + at(100, 678, "Northern Office") +
			cellsAt(666, xs, "C", "Equipment", "200") + cellsAt(648, xs, "D", "Tax", "300"),
			head + "B\tRent\t100\nC\tNorthern Office Equipment\t200\nD\tTax\t300"},
		{"centred on two lines", top + cellsAt(694, xs, "B", "Rent", "100") + at(100, 678, "Northern Office") +
			cellsAt(672, []int{50, 250}, "C", "200") + at(100, 666, "Equipment") + cellsAt(650, xs, "D", "Tax", "300"),
			head + "B\tRent\t100\nC\tNorthern Office Equipment\t200\nD\tTax\t300"},
		{"centred on three lines", top + cellsAt(694, xs, "B", "Rent", "100") + at(100, 678, "Northern Office") +
			cellsAt(666, xs, "C", "Equipment Hire", "200") + at(100, 654, "Costs") + cellsAt(638, xs, "D", "Tax", "300"),
			head + "B\tRent\t100\nC\tNorthern Office Equipment Hire Costs\t200\nD\tTax\t300"},
		{"evenly spaced, told by the wording", top + cellsAt(700, xs, "B", "Rent", "100") + at(100, 688, "Repair of the") +
			cellsAt(676, xs, "C", "roof", "200") + cellsAt(664, xs, "D", "Tax", "300"),
			head + "B\tRent\t100\nC\tRepair of the roof\t200\nD\tTax\t300"},
		{"evenly spaced, with nothing to tell", top + cellsAt(700, xs, "B", "Rent", "100") + at(100, 688, "Northern Office") +
			cellsAt(676, xs, "C", "Equipment", "200") + cellsAt(664, xs, "D", "Tax", "300"),
			head + "B\tRent Northern Office\t100" + inDoubt("Northern Office", "a line of the cell may belong to the next row") +
				"\nC\tEquipment\t200\nD\tTax\t300"},
		{"at the top", top + cellsAt(700, xs, "B", "Northern Office", "100") + at(100, 688, "Rent") +
			cellsAt(676, xs, "C", "Fuel", "200") + cellsAt(664, xs, "D", "Tax", "300"),
			head + "B\tNorthern Office Rent\t100\nC\tFuel\t200\nD\tTax\t300"},
	})
}
