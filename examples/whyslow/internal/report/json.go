package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
)

// maxExplained is how many episodes have their evidence, which is most of their size.
const maxExplained = 1000

// WriteJSON writes the report as one object, with one line for each episode.
func (r *Report) WriteJSON(w io.Writer) error {
	head, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, cli.InertJSON(bytes.TrimSuffix(head, []byte("\n}"))))
	explained := map[*diagnosis.Episode]bool{}
	for _, e := range diagnosis.Worst(r.diagnosis.Episodes, maxExplained) {
		explained[e] = true
	}
	for i, e := range r.diagnosis.Episodes {
		described := r.episode(e)
		if !explained[e] {
			described.Evidence = nil
		}
		line, err := json.Marshal(described)
		if err != nil {
			return err
		}
		if i == 0 {
			fmt.Fprint(out, ",\n  \"episodes\": [\n    ")
		} else {
			fmt.Fprint(out, ",\n    ")
		}
		fmt.Fprint(out, cli.InertJSON(line))
	}
	if len(r.diagnosis.Episodes) > 0 {
		fmt.Fprint(out, "\n  ]")
	}
	fmt.Fprint(out, "\n}\n")
	return out.Flush()
}
