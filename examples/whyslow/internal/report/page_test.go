package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// The whole way from logs to a page is tested in ../../browsertest.

func testPageMaker() pageMaker {
	return pageMaker{Report: &Report{timeline: &timeline.Timeline{}}, points: map[*fact.Fact]*page.Point{}}
}

func TestAnExitIsOnTheLaneOfTheProgramThatEnded(t *testing.T) {
	kill := &fact.Fact{Kind: fact.OOMKilled, Subject: "etcd", Process: &fact.Process{Name: "kernel", Place: "cp-1"}}
	point := testPageMaker().point(kill)
	assert.Equal(t, page.Exit, point.Class)
	assert.Equal(t, page.Lane{Program: "etcd", Member: "cp-1"}, point.Lane)
}

func TestALaneNamesItsProgramOnce(t *testing.T) {
	for place, member := range map[string]string{"cp-1": "cp-1", "kube-apiserver-cp-1": "cp-1", "kube-apiserver": ""} {
		assert.Equal(t, page.Lane{Program: "kube-apiserver", Member: member}, laneOf(&fact.Process{Name: "kube-apiserver", Place: place}))
	}
}

func TestVersionsOfAClientAreOneName(t *testing.T) {
	shares := clientShares([]share{{Name: "kubelet/v1.33", Count: 5}, {Name: "kubectl", Count: 4}, {Name: "kubelet/v1.34", Count: 2}})
	assert.Equal(t, []page.Share{{Name: "kubelet", Count: 7}, {Name: "kubectl", Count: 4}}, shares)

	rates := rateSeries(&timeline.Load{Step: time.Second, Rates: map[timeline.Bin]int{
		{Client: "kubelet/v1.33"}: 5, {Client: "kubectl"}: 6, {Client: "kubelet/v1.34"}: 2,
	}})
	assert.Equal(t, []string{"kubelet", "kubectl"}, []string{rates[0].Name, rates[1].Name})
}

func TestErrorsThatWereKeptAsOneAreNotShownAsABurst(t *testing.T) {
	noon := time.Date(2026, 3, 7, 12, 0, 0, 0, time.UTC)
	m := testPageMaker()
	m.Errors = []errorKind{{facts: fact.Facts{{Kind: fact.NoLeader, Process: &fact.Process{}, Start: noon, End: noon.Add(time.Minute), Count: 600}}}}
	series := m.errorSeries()[0]
	assert.Equal(t, time.Minute, series.Step)
	assert.Equal(t, []page.Bin{{Start: noon.Add(time.Minute), Count: 600}}, series.Bins)
}
