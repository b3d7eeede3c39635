package main

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestPeerIsComparedOnWhatItCompiles(t *testing.T) {
	got := compareTotals([][]float64{{1, 2, 5, failed}, {3, 10, failed, failed}})
	if want := []string{"4.000", "3.00", "5.00", missing}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChart(t *testing.T) {
	var svg struct {
		Bars []struct {
			X     float64 `xml:"x,attr"`
			Width float64 `xml:"width,attr"`
		} `xml:"rect"`
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart([]speedup{{"a", "x<y", 4}, {"a", "slow", 0.5}, {"b", "fast", 2}}), &svg); err != nil {
		t.Fatal(err)
	}
	four, half, two := svg.Bars[0], svg.Bars[1], svg.Bars[2]
	if four.Width != 2*two.Width || half.Width != two.Width || four.X != two.X || half.X+half.Width != two.X {
		t.Errorf("the bars are not on one logarithmic scale from 1: %v", svg.Bars)
	}
	if !slices.Contains(svg.Texts, "x<y") {
		t.Errorf("a name is missing from %q", svg.Texts)
	}
}
