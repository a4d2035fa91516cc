package document

// refusals lists what is known and not read.
var refusals = map[string]format{
	"empty":   {name: "empty (0 bytes)", advice: "Its download or export probably failed. Get a new copy and upload that."},
	"cut":     {name: "a damaged or incomplete ZIP archive or Office document", advice: "Its table of contents is missing, as after a broken download. Get a new copy and upload that."},
	"doc":     {name: "an old Word document (.doc), a format that is not supported", advice: "Save it as .docx or PDF in Word or LibreOffice and upload that."},
	"xls":     {name: "an old Excel workbook (.xls), a format that is not supported", advice: "Save it as .xlsx or CSV in Excel or LibreOffice and upload that."},
	"ppt":     {name: "an old PowerPoint presentation (.ppt), a format that is not supported", advice: "Save it as .pptx or PDF in PowerPoint or LibreOffice and upload that."},
	"msg":     {name: "an Outlook message (.msg), a format that is not supported", advice: "Save it as .eml, or print it to a PDF, and upload that."},
	"ole":     {name: "in an old Microsoft Office format that is not supported, or is damaged", advice: "Save it as .docx, .xlsx, .pptx or PDF in the program that made it and upload that."},
	"locked":  {name: "an Office document that is encrypted with a password or a rights policy", advice: "Open it, remove the protection (File > Info > Protect), and upload that copy."},
	"xlsb":    {name: "a binary Excel workbook (.xlsb), a format that is not supported", advice: "Save it as .xlsx or CSV and upload that."},
	"odt":     {name: "an OpenDocument text (.odt), a format that is not supported", advice: "Save it as .docx or PDF and upload that."},
	"ods":     {name: "an OpenDocument spreadsheet (.ods), a format that is not supported", advice: "Save it as .xlsx or CSV and upload that."},
	"odp":     {name: "an OpenDocument presentation or drawing (.odp, .odg), a format that is not supported", advice: "Save it as .pptx or PDF and upload that."},
	"rtf":     {name: "a Rich Text document (.rtf), a format that is not supported", advice: "Save it as .docx or PDF and upload that."},
	"iwork":   {name: "an Apple Pages, Numbers or Keynote document, a format that is not supported", advice: "Export it as .docx, .xlsx, .pptx or PDF and upload that."},
	"packed":  {name: "an archive of a kind that is not supported (such as 7z, RAR, tar or gzip)", advice: "Unpack it and upload its files, or a ZIP of them."},
	"photo":   {name: "an image in a format that is not supported (such as HEIC, AVIF or PSD)", advice: "Convert it to JPEG or PNG and upload that."},
	"unknown": {name: "damaged, or is not what its name says: its content is in no format that is supported", advice: "Get a new copy, or save it as PDF, .docx, .xlsx or .pptx, and upload that."},
}
