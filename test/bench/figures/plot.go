package main

import (
	"cmp"
	_ "embed"
	"html/template"
	"os"
	"slices"
	"strings"
)

//go:embed plot.svg.tmpl
var plotTemplate string

// speed is a server's spans per CPU-second, for whole traces and in pieces.
type speed struct {
	Name  string
	Rates [2]float64
}

func drawPlot(speeds []speed) {
	const longestBar, rowHeight, top = 480, 46, 64
	slices.SortFunc(speeds, func(a, b speed) int { return cmp.Compare(b.Rates[0], a.Rates[0]) })
	plot := template.Must(template.New("plot").Funcs(template.FuncMap{
		"length": func(rate float64) int { return int(longestBar * rate / speeds[0].Rates[0]) },
		"top":    func(row int) int { return top + row*rowHeight },
		"isOurs": func(name string) bool { return strings.HasPrefix(name, "mcpd") },
	}).Parse(plotTemplate))
	file := must(os.Create(*plotFile))
	check(plot.Execute(file, speeds))
	check(file.Close())
}
