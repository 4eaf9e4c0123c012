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
	points []*Point
	cited  map[*Point]citation
}

// A citation is about a point that something refers to.
type citation struct {
	number int  // in index.points
	listed bool // whether it is in Page.Points
}

func newIndex(p *Page) *index {
	x := &index{points: slices.Clone(p.Points), cited: map[*Point]citation{}}
	references := p.references()
	for _, point := range references {
		x.cited[point] = citation{}
	}
	for _, point := range p.Points {
		if _, ok := x.cited[point]; ok {
			x.cited[point] = citation{listed: true}
		}
	}
	added := map[*Point]bool{}
	for _, point := range references {
		if !x.cited[point].listed && !added[point] {
			added[point] = true
			x.points = append(x.points, point)
		}
	}
	slices.SortStableFunc(x.points, func(a, b *Point) int { return cmp.Compare(a.order(), b.order()) })
	for i, point := range x.points {
		if c, ok := x.cited[point]; ok {
			x.cited[point] = citation{number: i, listed: c.listed}
		}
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

// Number returns the number of a point that something refers to, or -1 for nil.
func (x *index) Number(p *Point) int {
	if p == nil {
		return -1
	}
	return x.cited[p].number
}

// listed reports whether p belongs in the chart and the table.
func (x *index) listed(p *Point) bool {
	c, ok := x.cited[p]
	return !ok || c.listed
}
