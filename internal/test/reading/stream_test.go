package reading

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func TestAnHTTPBodyIsDatedAsAFileIs(t *testing.T) {
	log := strings.Repeat(klogAt("0307 09:15:02")+"\n", 3000) + logrusAt("2022-03-07T09:15:03+01:00") + "\n"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, log) }))
	defer server.Close()
	response, err := server.Client().Get(server.URL)
	require.NoError(t, err)
	defer response.Body.Close()
	got := scanAll(k3slog.NewReader(response.Body, nil))
	logtest.Equal(t, read(t, log, nil), got)
	assert.Equal(t, "2022-03-07T09:15:02+01:00", got[0].Time)
}

func TestALookaheadGivesUpOnALiveStreamAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct{ gap, firstEventAfter time.Duration }{
		"that is silent": {time.Hour, 300 * time.Millisecond},
		"that trickles":  {10 * time.Millisecond, 2 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			src, w := io.Pipe()
			const startsAfter, pairs = time.Minute, 500
			go func() {
				time.Sleep(startsAfter)
				for i := range pairs {
					fmt.Fprintf(w, "%[1]s%[2]d\n%[1]s%[3]d\n", header, 2*i, 2*i+1)
					time.Sleep(c.gap)
				}
				w.Close()
			}()
			start := time.Now()
			r := k3slog.NewReader(src, nil)
			require.True(t, r.Scan())
			assert.Equal(t, startsAfter+c.firstEventAfter, time.Since(start), name)
			rest := scanAll(r)
			require.Len(t, rest, 2*pairs-1, name)
			for i, e := range rest {
				require.Equal(t, fmt.Sprint(i+1), e.Message, name)
			}
		})
	}
}

func TestResetLeavesAReadThatHasNotReturnedBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src, w := io.Pipe()
		go fmt.Fprint(w, header+"a\n"+header+"b\n")
		r := k3slog.NewReader(src, nil)
		require.True(t, r.Scan())
		r.Reset(iotest.OneByteReader(strings.NewReader(header + "new\n")))
		fmt.Fprint(w, "late\n")
		assert.Equal(t, []string{"1 klog: new"}, outline(scanAll(r)))
	})
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("boom") }

func TestThePanicOfASourceReachesTheCaller(t *testing.T) {
	r := k3slog.NewReader(io.MultiReader(strings.NewReader(header+"a\n"), panicking{}), nil)
	assert.PanicsWithValue(t, "boom", func() { r.Scan() })
}

func TestNoAllocationsOnAStream(t *testing.T) {
	log := []byte(strings.Repeat(header+"a\n", 5000))
	var text bytes.Reader
	stream := &struct{ io.Reader }{&text}
	r := k3slog.NewReader(nil, nil)
	assert.Zero(t, allocations(func() {
		text.Reset(log)
		for r.Reset(stream); r.Scan(); {
		}
	}))
}

func TestPackedInputIsRefusedWithItsCause(t *testing.T) {
	var zipped, archived bytes.Buffer
	z := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(z, everyRecord())
	require.NoError(t, z.Close())
	require.NoError(t, tar.NewWriter(&archived).AddFS(fstest.MapFS{"a.log": {Data: []byte(everyRecord())}}))
	for kind, packed := range map[string][]byte{"gzip": zipped.Bytes(), "tar": archived.Bytes()} {
		for _, src := range []io.Reader{bytes.NewReader(packed), iotest.OneByteReader(bytes.NewReader(packed))} {
			r := k3slog.NewReader(src, nil)
			assert.Empty(t, scanAll(r))
			assert.EqualError(t, r.Err(), "kubelog: the input is packed as "+kind+": unpack it first, or read it with package logfile")
		}
	}
	assert.Len(t, read(t, header+"a\n"+zipped.String()[:10], nil), 1, "only the start counts")
}
