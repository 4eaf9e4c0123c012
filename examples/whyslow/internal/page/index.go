package page

import (
	"cmp"
	"slices"
)

// An index numbers the points of a page, for the markup and the scripts to refer to.
//
// points holds those of Page.Points and those that something refers to, each once:
// first the ones without a time, and then the rest in the order of their ends.
type index struct {
	points   []*Point
	numbers  map[*Point]int  // the place of each in points
	unlisted map[*Point]bool // those that are not in Page.Points, and so not in the chart or the table
}

func newIndex(p *Page) *index {
	x := &index{points: slices.Clone(p.Points), numbers: map[*Point]int{nil: -1}, unlisted: map[*Point]bool{}}
	seen := map[*Point]bool{}
	for _, point := range p.Points {
		seen[point] = true
	}
	for _, point := range p.references() {
		if !seen[point] {
			seen[point] = true
			x.unlisted[point] = true
			x.points = append(x.points, point)
		}
	}
	slices.SortStableFunc(x.points, func(a, b *Point) int { return cmp.Compare(a.order(), b.order()) })
	for i, point := range x.points {
		x.numbers[point] = i
	}
	return x
}

// references returns the points that p refers to, the most important first.
func (p *Page) references() []*Point {
	all := []*Point{p.first()}
	for _, e := range p.Evidence {
		all = append(all, e.Point)
	}
	for _, l := range p.Loops {
		all = append(all, l.Point)
	}
	for _, s := range p.Errors {
		all = append(all, s.Example)
	}
	for _, e := range p.Episodes {
		all = append(all, e.Worst)
	}
	return slices.DeleteFunc(all, func(point *Point) bool { return point == nil })
}

// order sorts a point without a time before all others.
func (p *Point) order() int64 {
	if !known(p.End) {
		return -1 << 63
	}
	return p.End.UnixMilli()
}

// Number returns the number of a point, or -1 for nil.
func (x *index) Number(p *Point) int { return x.numbers[p] }
