package driver

import (
	"fmt"
	"strings"
)

const summary = "Compiles and links Fortran, with gfortran's options. A FILE may also be C, an\n" +
	"object or a library, and @FILE stands for the arguments in FILE.\n"

var environment = []struct{ name, help string }{
	{"FERRY_CLANG", "The clang that Ferry runs. By default it is the newest on the PATH that has an lld."},
	{"FERRY_DEVICE", "The device on which a compiled program runs its regions."},
	{"OMP_NUM_THREADS", "How many threads run a region of a compiled program."},
}

// manualPage returns ferry(1), in roff.
func manualPage() string {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace
	var b strings.Builder
	entry := func(term, text string) { fmt.Fprintf(&b, ".TP\n.B %s\n%s\n", escape(term), escape(text)) }
	fmt.Fprintf(&b, `.TH FERRY 1 "" "Ferry %s"
.SH NAME
ferry \- a Fortran compiler for OpenACC and OpenMP
.SH SYNOPSIS
.B ferry
[\fIOPTION\fR]... \fIFILE\fR...
.SH DESCRIPTION
%s.SH OPTIONS
`, version, escape(summary))
	for _, s := range sections {
		if s.title != "" {
			fmt.Fprintf(&b, ".SS %s\n", s.title)
		}
		for _, f := range s.flags {
			if f.help != "" {
				entry(f.usage(), f.help+".")
			}
		}
	}
	b.WriteString(".SH ENVIRONMENT\n")
	for _, v := range environment {
		entry(v.name, v.help)
	}
	b.WriteString(".SH EXIT STATUS\n0 on success, 1 for a mistake in the source or the command, and 4 for a bug in Ferry.\n" +
		".SH SEE ALSO\nThe manual, with every option and variable, is in\n.I share/doc/ferry\nunder the folder where Ferry is installed.\n")
	return b.String()
}
