package document

import "github.com/werkbank/werkbank/harness/fault"

// refusals lists what is known and not read.
var refusals = map[string]format{
	"empty": {name: "empty (0 bytes)",
		advice: "Its download or export probably failed. Get a new copy and upload that."},
	"cut": {name: "a damaged or incomplete ZIP archive or Office document",
		advice: "Its table of contents is missing, as after a broken download. Get a new copy and upload that."},
	"ole": {name: "in an old Microsoft Office format that is not supported, or is damaged",
		advice: "Save it as .docx, .xlsx, .pptx or PDF in the program that made it and upload that."},
	"locked": {name: "an Office document that is encrypted with a password or a rights policy",
		advice: "Open it, remove the protection (File > Info > Protect), and upload that copy."},
	"locked OpenDocument": {name: "an OpenDocument file that is encrypted with a password",
		advice: "Open it, save a copy without the password, and upload that."},
	"odg": {name: "an OpenDocument drawing, formula or database (such as .odg), a format that is not supported",
		advice: "Export it as a PDF and upload that."},
	"iwork": {name: "an Apple Pages, Numbers or Keynote document, a format that is not supported",
		advice: "Export it as .docx, .xlsx, .pptx or PDF and upload that."},
	"packed": {name: "an archive of a kind that is not supported (such as 7z, RAR, tar or gzip)",
		advice: "Unpack it and upload its files, or a ZIP of them."},
	"photo": {name: "an image in a format that is not supported (such as HEIC, AVIF or PSD)",
		advice: "Convert it to JPEG or PNG and upload that."},
	"unknown": {name: "damaged, or is not what its name says: its content is in no format that is supported",
		advice: "Get a new copy, or save it as PDF, .docx, .xlsx or .pptx, and upload that."},
}

func (f format) refusal() error {
	return fault.New(fault.Invalid, "This file is %s. %s", f.name, f.advice)
}
