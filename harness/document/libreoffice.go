package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Conversion is one run of LibreOffice.
type Conversion struct {
	Source []byte
	From   string // the import filter, such as FromDocx. LibreOffice would otherwise guess, and take a damaged file for plain text
	To     string // an extension, such as "pdf"
}

// The import filters for the formats that Werkbank writes.
const (
	FromDocx = "MS Word 2007 XML"
	FromXlsx = "Calc MS Excel 2007 XML"
)

const (
	fromRTF     = "Rich Text Format"
	fromODT     = "writer8"
	fromFlatODT = "OpenDocument Text Flat XML"
)

// ErrNotLoaded says that LibreOffice ran, and could not open the source.
var ErrNotLoaded = errors.New("LibreOffice cannot open the file")

// conversionTime is less than a child's, so that a workbook can still be read without the values that took too long.
const conversionTime = 4 * time.Minute

const installLibreOffice = "An administrator can install it (on Debian: " +
	"apt install libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui) and restart Werkbank."

// Convert runs LibreOffice with a fresh profile, without macros, and without following links. It computes a workbook's formulas anew.
// Call it in a child, whose cap on memory LibreOffice inherits.
func (p Programs) Convert(ctx context.Context, c Conversion) ([]byte, error) {
	if p.LibreOffice == "" {
		return nil, fault.New(fault.Invalid, "This server has no LibreOffice. %s", installLibreOffice)
	}
	return c.withoutPictureLinks().run(ctx, p.LibreOffice, libreOfficeSettings, libreOfficeFiles(p.LibreOffice))
}

var pictureLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)INCLUDEPICTURE`) })

// withoutPictureLinks renames the one field whose file LibreOffice reads in spite of its settings.
func (c Conversion) withoutPictureLinks() Conversion {
	if c.From == fromRTF {
		c.Source = pictureLink().ReplaceAllLiteral(c.Source, []byte("OMITTEDPICTURE"))
	}
	return c
}

func (c Conversion) run(ctx context.Context, soffice string, settings []setting, readable []string) ([]byte, error) {
	scratch, err := child.NewScratch()
	if err != nil {
		return nil, noRoom(err)
	}
	defer scratch.Close()
	profile := filepath.Join(scratch.Dir, "profile")
	err = errors.Join(writeProfile(profile, settings), os.WriteFile(filepath.Join(scratch.Dir, "document"), c.Source, 0o600))
	if err != nil {
		return nil, noRoom(err)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(profile), "/")}
	var said bytes.Buffer
	ctx, cancel := context.WithTimeout(ctx, conversionTime)
	defer cancel()
	err = child.Program{
		Path: soffice,
		Arguments: []string{
			"-env:UserInstallation=" + address.String(), "--headless", "--norestore", "--nolockcheck",
			"--infilter=" + c.From, "--convert-to", c.To, "--outdir", "out", "document",
		},
		// Each thread's stack counts towards the cap on memory, and it would start one for each processor.
		Env:    []string{"MAX_CONCURRENCY=2", "SAL_DISABLE_OPENCL=1", "SAL_DISABLE_CUPS=1", "SAL_USE_VCLPLUGIN=svp"},
		Stdout: &said, Stderr: &said, Scratch: scratch, Readable: readable,
	}.Run(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.TooLarge, "LibreOffice was stopped at the time limit of %.0f minutes. %s", conversionTime.Minutes(),
			splitIt)
	}
	converted, missing := os.ReadFile(filepath.Join(scratch.Dir, "out", "document."+c.To))
	switch {
	case err == nil && missing == nil:
		return converted, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case strings.Contains(said.String(), "source file could not be loaded"):
		return nil, ErrNotLoaded
	}
	words := strings.Join(strings.Fields(fmt.Sprintln(strings.ReplaceAll(said.String(), scratch.Dir, ""), cmp.Or(err, errNoOutput))), " ")
	return nil, fault.New(fault.Invalid,
		"LibreOffice failed on this file (%s). The file may be damaged, or need more than the memory limit. "+
			"Save it again in the program that made it, or split it, and upload that.", text.Tail(words, 200))
}

var errNoOutput = errors.New("it wrote nothing")

// noRoom is a passing error: the file is not at fault.
func noRoom(err error) error {
	return fault.New(fault.Unavailable, "LibreOffice needs a temporary folder, and the server's cannot be written: %v", err)
}

// libreOfficeFiles are what LibreOffice must read in order to run: programs, libraries, fonts and its own settings.
func libreOfficeFiles(soffice string) []string {
	files := []string{
		"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/local/lib", "/usr/local/share",
		"/nix/store", "/etc/ld.so.cache", "/etc/fonts", "/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice",
		"/var/cache/fontconfig", "/dev/urandom", "/sys/devices/system/cpu",
	}
	if program, err := filepath.EvalSymlinks(soffice); err == nil {
		files = append(files, program)
		if folder := filepath.Dir(program); filepath.Base(folder) == "program" {
			files = append(files, filepath.Dir(folder))
		}
	}
	return files
}

// setting is an entry of LibreOffice's configuration.
type setting struct{ path, name, value string }

var libreOfficeSettings = []setting{
	{"Office.Common/Security/Scripting", "DisableMacrosExecution", "true"},
	{"Office.Common/Security/Scripting", "MacroSecurityLevel", "3"},
	{"Office.Common/Security/Scripting", "DisableActiveContent", "true"}, // DDE and OLE, since version 24.2
	{"Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"},
	{"Office.Writer/Content/Update", "Link", "0"}, // never
	{"Office.Calc/Content/Update", "Link", "1"},   // never
	{"Office.Writer/Content/Update", "Field", "false"},
	{"Office.Writer/Content/Update", "Chart", "false"},
	{"Office.Calc/Formula/Load", "OOXMLRecalcMode", "0"}, // always
}

func writeProfile(folder string, settings []setting) error {
	if err := os.MkdirAll(filepath.Join(folder, "user"), 0o700); err != nil {
		return err
	}
	content := []byte(`<?xml version="1.0" encoding="UTF-8"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">`)
	for _, s := range settings {
		content = fmt.Appendf(content, `<item oor:path="/org.openoffice.%s"><prop oor:name="%s" oor:op="fuse"><value>%s</value></prop></item>`,
			s.path, s.name, s.value)
	}
	return os.WriteFile(filepath.Join(folder, "user", "registrymodifications.xcu"), append(content, "</oor:items>"...), 0o600)
}
