package page

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// What the scripts make of a page is tested in ../../browsertest.

var noon = time.Date(2026, 3, 7, 12, 0, 0, 0, time.UTC)

func written(t *testing.T, p *Page) string {
	t.Helper()
	var html strings.Builder
	require.NoError(t, Write(&html, p))
	return html.String()
}

// unpack returns the values in a part of a page.
func unpack[T any](t *testing.T, html, part string) (values []T) {
	t.Helper()
	_, rest, found := strings.Cut(html, `id="packed-`+part+`" type="application/gzip">`)
	require.True(t, found)
	encoded, _, _ := strings.Cut(rest, "<")
	lines, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	require.NoError(t, err)
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var v T
		require.NoError(t, decoder.Decode(&v))
		values = append(values, v)
	}
	return values
}

func TestPointsAreInTimeOrderAndShareTheirText(t *testing.T) {
	get := func(second int, took time.Duration) *Point {
		return &Point{End: noon.Add(time.Duration(second) * time.Second), Took: took, Title: "get took " + Duration(took) + " here", Line: int64(10 * second)}
	}
	late := get(5, 2*time.Second)
	loop := &Point{End: noon.Add(2 * time.Second), Title: "again", Line: 20}
	html := written(t, &Page{
		Points:   []*Point{late, get(1, 731900*time.Microsecond), {Title: "no time", Line: 3}},
		Evidence: []Evidence{{Point: late}},
		Loops:    []Loop{{Point: loop}, {Point: loop}, {}},
	})
	d := unpack[data](t, html, "points")[0]
	assert.Equal(t, []shape{{Before: "no time"}, {Before: "get took ", Timed: true, After: " here"}, {Before: "again", Unlisted: true}}, d.Shapes)
	assert.Equal(t, columns{
		Untimed: 1,
		Shape:   []int{0, 1, 2, 1},
		End:     []int64{0, noon.UnixMilli() + 1000, 1000, 3000},
		Line:    []int64{3, 7, 10, 30},
		Took:    []int64{0, 731, 0, 2000},
		Count:   []int{1, 1, 1, 1},
	}, d.Points)
	assert.Equal(t, 3, d.First)
}

func TestThePageKeepsTheLinesThatMatterMost(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	p := &Page{}
	for i := range 2000 {
		noise := make([]byte, 4000) // which gzip cannot shrink
		_, _ = random.Read(noise)
		detail := &fact.Detail{Records: []fact.Record{{Text: base64.StdEncoding.EncodeToString(noise)}}}
		p.Points = append(p.Points, &Point{End: noon, Took: time.Duration(i) * time.Millisecond, Detail: detail})
	}
	p.Evidence = []Evidence{{Point: p.Points[7]}}
	p.Points[3].Class = Exit
	html := written(t, p)
	assert.Less(t, len(html), 8_000_000)
	var kept []int
	for _, d := range unpack[detailData](t, html, "details") {
		kept = append(kept, d.Point)
	}
	assert.Equal(t, []int{7, 3, 1999, 1998}, kept[:4])
	assert.Greater(t, len(kept), 1000)
	assert.NotContains(t, kept, 100)
}

func TestTheListOfEpisodesHasTheWorstAndTheSlowest(t *testing.T) {
	p := &Page{}
	for i := range 1000 {
		start := noon.Add(time.Duration(i) * time.Hour)
		p.Episodes = append(p.Episodes, Episode{Start: start, End: start.Add(time.Minute), Toll: "usual", Worst: &Point{Took: time.Second}})
	}
	p.Episodes[700] = Episode{Start: noon, End: noon.Add(9 * time.Second), Toll: "short and slow", Worst: &Point{Took: 9 * time.Second}}
	p.Episodes[0] = Episode{Start: noon, End: noon.Add(time.Hour), Toll: "long and mild"}
	html := written(t, p)
	assert.Contains(t, html, "short and slow")
	assert.Contains(t, html, "long and mild")
	assert.Contains(t, html, "the worst 100 of 1,000")
	assert.Len(t, unpack[data](t, html, "points")[0].Episodes, 1000)
}

func TestTheHeaderPrefersClientsAsVictims(t *testing.T) {
	etcd := Layer{Resources: []Share{{Name: "leases"}}}
	api := Layer{Clients: []Share{{Name: "kubelet"}}, Resources: []Share{{Name: "nodes"}}}
	victims := func(cause string, layers ...Layer) *names {
		return view{Page: &Page{Findings: []Finding{{Cause: cause}}, Layers: layers}}.ChiefVictims()
	}
	assert.Equal(t, &names{"client", api.Clients}, victims("disk", etcd, api))
	assert.Equal(t, &names{"resource", etcd.Resources}, victims("disk", etcd))
	assert.Nil(t, victims("none", etcd, api))
}

func TestTextStaysText(t *testing.T) {
	const bad = "</script><img src=x>\x1b[2J\u009b\u202e\u2066\r\xff"
	lane := Lane{bad, bad}
	shares := []Share{{Name: bad}}
	point := &Point{
		Lane: lane, End: noon, Title: bad, Source: bad, Verb: bad, Resource: bad, Client: bad, User: bad, Object: bad,
		Detail: &fact.Detail{Records: []fact.Record{{Text: bad + "\n\tmore"}}, Spans: []fact.Span{{Name: bad}}},
	}
	finding := Finding{Cause: bad, Certainty: bad, Culprit: bad, Summary: bad, Missing: bad}
	html := written(t, &Page{
		Findings: []Finding{finding, finding}, Extent: bad, Notes: []string{bad}, Next: []string{bad},
		Evidence: []Evidence{{bad, point}}, Episodes: []Episode{{Start: noon, End: noon, Cause: bad, Toll: bad, Worst: point}},
		Logs: []Log{{Source: bad, Lanes: []Lane{lane}, Start: noon, End: noon}}, Points: []*Point{point}, Errors: []Series{{Name: bad}}, Rates: []Series{{Name: bad}},
		Layers: []Layer{{Name: bad, Steps: shares, Resources: shares, Clients: shares}}, Loops: []Loop{{Message: bad, Point: point}},
	})
	assert.NotContains(t, html, "<img")
	assert.Equal(t, 4, strings.Count(html, "</script>"), "three parts and the page's own")
	packed := fmt.Sprint(unpack[data](t, html, "points"), unpack[objectData](t, html, "objects"), unpack[detailData](t, html, "details"))
	for _, out := range []string{html, packed} {
		assert.Empty(t, regexp.MustCompile("[\x1b\u009b\u202e\u2066\r]").FindString(out))
		assert.Contains(t, out, `\x1b[2J\u009b\u202e\u2066\r`)
	}
	assert.Contains(t, packed, "\n\tmore")
}

func TestWritingTwiceGivesTheSamePage(t *testing.T) {
	p := &Page{}
	for i := range 50 {
		p.Points = append(p.Points, &Point{End: noon, Object: fmt.Sprint(i % 7), Source: fmt.Sprint(i % 3)})
		p.Loops = append(p.Loops, Loop{Point: &Point{Line: int64(i)}})
	}
	var again bytes.Buffer
	require.NoError(t, Write(&again, p))
	assert.Equal(t, written(t, p), again.String())
}
