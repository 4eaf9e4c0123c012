package stash

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

func asJSON(e kubelog.Event) string {
	e.Fields = append(kubelog.Fields{}, e.Fields...)
	return string(packtest.Must(json.Marshal(&e)))
}

func TestEveryEventComesBack(t *testing.T) {
	names := packtest.Must(filepath.Glob("../../../testdata/cases/*/*.log"))
	require.NotEmpty(t, names)
	var loaded kubelog.Event
	for i, name := range names {
		opts := kubelog.Options{Source: name}
		if i%2 == 0 {
			opts.Location = time.FixedZone("given", 3600)
			opts.MaxRecordBytes = 300
		}
		var s Stash
		for r := k3slog.NewReader(bytes.NewReader(packtest.Must(os.ReadFile(name))), &opts); r.Scan(); {
			s.Load(s.Append(nil, r.Event()), &loaded)
			require.Equal(t, r.Event().Err, loaded.Err)
			require.Equal(t, asJSON(*r.Event()), asJSON(loaded))
		}
	}
}
