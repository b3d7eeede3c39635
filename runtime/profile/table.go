package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// mostNames is how many variables a cell of the table lists.
const mostNames = 6

func (p place) String() string {
	if p.file == "" {
		return "(library routines)"
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

func (p place) compare(o place) int {
	return cmp.Or(cmp.Compare(p.file, o.file), cmp.Compare(p.line, o.line))
}

func size(bytes int64) string {
	value := float64(bytes)
	for _, unit := range []string{"kB", "MB", "GB", "TB"} {
		if bytes < 1000 {
			break
		}
		if value /= 1000; value < 999.95 {
			return fmt.Sprintf("%.1f %s", value, unit)
		}
	}
	return fmt.Sprintf("%d B", bytes)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()*1e3) }

func (t traffic) String() string {
	if t.bytes == 0 {
		return "-"
	}
	names := t.names
	if len(names) > mostNames {
		names = append(names[:mostNames:mostNames], "...")
	}
	return strings.TrimSpace(size(t.bytes) + " " + strings.Join(names, ", "))
}

// table lists the lines, the costliest first.
func (p *Profile) table() string {
	var out strings.Builder
	if out.WriteString("ferry: profile"); p.Rank >= 0 {
		fmt.Fprintf(&out, " of rank %d", p.Rank)
	}
	if len(p.rows) == 0 {
		return out.String() + ": no kernel ran and nothing was copied\n"
	}
	rows := slices.SortedFunc(maps.Values(p.rows), func(a, b *row) int {
		return cmp.Or(cmp.Compare(b.running+b.copying, a.running+a.copying), a.compare(b.place))
	})
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	write := func(name any, r *row) {
		_, _ = fmt.Fprintf(w, "%v\t%8d\t%9s\t%9s\t%v\t%v\n", name, r.launches, milliseconds(r.running), milliseconds(r.copying), r.traffic[0], r.traffic[1])
	}
	_, _ = fmt.Fprint(w, "\nline\tlaunches\tkernel ms\t  copy ms\tto device\tto host\n")
	var total row
	for _, r := range rows {
		write(r.place, r)
		total.launches, total.running, total.copying = total.launches+r.launches, total.running+r.running, total.copying+r.copying
		for direction, t := range r.traffic {
			total.traffic[direction].bytes += t.bytes
		}
	}
	write("total", &total)
	_ = w.Flush() // A strings.Builder cannot fail.
	return out.String()
}
