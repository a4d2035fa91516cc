package document

import (
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
)

const letter = `From: =?iso-8859-1?Q?B=FCro?= <office@example.com>
Subject: =?utf-8?B?UHLDvGZ1bmc=?=
 =?windows-1252?Q?_=80?=
Content-Type: multipart/mixed; boundary==_a

--=_a
Content-Type: multipart/alternative; boundary="b"

--b

See the HTML version.
--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>Gr=FC=
=DFe</p>
--b
Content-Type: text/calendar

BEGIN
--b--
--=_a
Content-Type: text/csv; charset=iso-8859-1
Content-Disposition: attachment; filename*0*=iso-8859-1''M%E4; filename*1="rz.csv"
Content-Transfer-Encoding: base64

5Dsx
--=_a
Content-Type: message/rfc822

Subject: Earlier
Content-Type: multipart/mixed; boundary=c

--c

Inner words
--c
Content-Type: text/plain; name="../=?utf-8?Q?M=C3=A4rz.csv?="

two
--c--
--=_a--
`

func TestEmail(t *testing.T) {
	for _, content := range []string{letter, strings.ReplaceAll(letter, "\n", "\r\n")} {
		r := read(t, "a.eml", content)
		holds(t, r.text, "From: Büro <office@example.com>\nSubject: Prüfung €\n\nGrüße\n")
		holds(t, r.text, "[Attachment: März.csv, 3 bytes]", "Subject: Earlier\n\nInner words")
		want := map[string]string{"attachment.ics": "BEGIN", "März.csv": "\xE4;1", "März (2).csv": "two"}
		if !maps.Equal(r.members, want) || len(r.Notes) > 0 || strings.Contains(r.text, "HTML version") {
			t.Errorf("got %+v", r)
		}
	}
	cut := read(t, "a.eml", letter[:strings.Index(letter, "5Dsx")+2])
	holds(t, cut.text+strings.Join(cut.Notes, ""), "Grüße", "cut off")
	refused(t, readWith(t, source("a.eml", "Subject: x\n\ncaf\xE9"), Options{}).err, fault.Invalid, "encoding argument")
	refused(t, readWith(t, source("a.eml", letter), Options{MaxMembers: 2}).err, fault.TooLarge, "the limit is 2")
}

func TestALongQuotedPrintableLineIsReadWhole(t *testing.T) {
	const part = "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: Quoted-Printable\n\n"
	body := strings.Repeat("Gr=C3=BC=C3=9Fe ", 2000) + "and\nthe e=\nnd"
	for _, content := range []string{part + body, "Content-Type: multipart/mixed; boundary=b\n\n--b\n" + part + body + "\n--b--\n"} {
		r := read(t, "a.eml", content)
		if r.text != strings.Repeat("Grüße ", 2000)+"and\nthe end\n\n" || len(r.Notes) > 0 {
			t.Errorf("got %d bytes, and the notes %q", len(r.text), r.Notes)
		}
	}
}

func TestLatin1InAHeaderIsReadAsMailProgramsDo(t *testing.T) {
	r := read(t, "a.eml", "Subject: =?ISO-8859-1?Q?5_=80_f=FCr?= =?iso-8859-1?B?IJNhlA==?=\n\nx")
	holds(t, r.text, "Subject: 5 € für “a”\n")
}

func TestAnEmailWrappedInItsSignatureIsRead(t *testing.T) {
	const pkcs7 = "\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07"
	wrapped := func(kind, content string) reading {
		der := "\x30\x80" + pkcs7 + kind + "\xA0\x80\x30\x80\x02\x01\x01\x31\x00\x30\x80" + pkcs7 + "\x01\xA0\x80" + content
		return read(t, "a.eml", "Subject: Offer\nContent-Type: application/pkcs7-mime; name=smime.p7m\n"+
			"Content-Transfer-Encoding: base64\n\n"+base64.StdEncoding.EncodeToString([]byte(der)))
	}
	const signed, enveloped, end = "\x02", "\x03", "\x00\x00\x00\x00\x31\x00"
	const inner = "Content-Type: text/plain\n\nWe accept."
	chunks := "\x24\x80\x04\x1D" + inner[:0x1D] + "\x04\x07" + inner[0x1D:]
	for _, content := range []string{"\x04\x82\x00\x24" + inner, chunks} {
		if r := wrapped(signed, content+end); r.text != "Subject: Offer\n\nWe accept.\n\n" || len(r.Notes)+len(r.members) > 0 {
			t.Errorf("got %+v", r)
		}
	}
	for size := range len(chunks) {
		if r := wrapped(signed, chunks[:size]); len(r.Notes) == 0 {
			t.Errorf("cut after %d bytes, it gave %q without a note", size, r.text)
		}
	}
	holds(t, wrapped(enveloped, chunks+end).text, "The body is encrypted")
}
