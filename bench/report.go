package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// report prints each row as it is measured, and the targets last.
type report struct {
	title   string
	header  []string // nil once printed
	tables  int
	targets [][]string
	lacking []string // the files of tables that went unmeasured
}

// table starts a table, which shows only if it gets a row.
func (r *report) table(title string, header ...string) {
	r.title = title
	r.header = header
}

func (r *report) row(cells ...string) {
	if r.header != nil {
		fmt.Printf("\n### %s\n\n| %s |\n|%s\n",
			r.title, strings.Join(r.header, " | "), strings.Repeat("---|", len(r.header)))
		r.header = nil
		r.tables++
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}

func (r *report) lack(path string) {
	if !slices.Contains(r.lacking, path) {
		r.lacking = append(r.lacking, path)
	}
}

func (r *report) atLeast(what string, value, bound float64) {
	r.target(what, fmt.Sprintf("%g or more", bound), value, value >= bound)
}

func (r *report) atMost(what string, value, bound float64) {
	r.target(what, fmt.Sprintf("%g or less", bound), value, value <= bound)
}

func (r *report) target(what, bound string, value float64, met bool) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	r.targets = append(r.targets, []string{what, bound, digits(value), verdict})
}

func (r *report) printTargets() {
	r.table("Targets", "Figure", "Target", "Measured", "Verdict")
	for _, target := range r.targets {
		r.row(target...)
	}
	if r.lacking != nil {
		fmt.Printf("\nNot measured, for want of the tables (see -data and -sets): %s\n", strings.Join(r.lacking, ", "))
	}
}

// digits keeps three significant ones, or all before the point.
func digits(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%#.3g", value)
}

func duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return digits(d.Seconds()*1e6) + " µs"
	case d < time.Second:
		return digits(d.Seconds()*1e3) + " ms"
	}
	return digits(d.Seconds()) + " s"
}

func (t times) String() string { return duration(median(t)) }

// beside gives a peer's time with its ratio to ours.
func (t times) beside(ours times) string { return fmt.Sprintf("%s (%.2f×)", t, ratio(t, ours)) }
