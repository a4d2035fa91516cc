package api

import (
	"io"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
)

func exportReview(r *call, format string) error {
	name, write := r.PathValue("name"), review.Export.Workbook
	file := name + ".xlsx"
	switch format {
	case "xlsx":
	case "evidence":
		file, write = name+" evidence.zip", review.Export.Evidence
	default:
		return fault.New(fault.Invalid, "The parameter format is %.40q. Give xlsx or evidence, or leave it out for JSON.", format)
	}
	return sendLate(r, file, func(out io.Writer) error {
		return r.conversation.ExportReview(name, func(e review.Export) error { return write(e, r.Context(), out) })
	})
}
