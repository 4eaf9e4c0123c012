package logfile

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

var modelSeeds = flag.Int("model-seeds", 24, "how many histories TestFollowAgainstAModel tries")

// A model is some programs that write numbered lines into a folder, whose files are rotated,
// copied and linked at random. Nothing that it does destroys a line.
type model struct {
	rng      *rand.Rand
	folder   string
	programs []*program
	retired  []string // the paths of the files that rotation has made
	names    int
	lines    int
}

// A program writes one log.
type program struct {
	path string
	rest string // of a line that it has begun
}

// newName returns a path in the folder that says much or nothing about the log w.
func (m *model) newName(w *program) string {
	m.names++
	layouts := []string{"%s.%d", "%s.20250307-0915%02d", "%s.bak%d", "%s-20250307%d.tmp", "%s/../.x%d", "%s/../sub/copy%d.log"}
	return filepath.Clean(fmt.Sprintf(layouts[m.rng.IntN(len(layouts))], w.path, m.names))
}

// nextText returns what w writes next, which may end inside a line.
func (m *model) nextText(w *program) string {
	text := w.rest
	for range 1 + m.rng.IntN(1<<m.rng.IntN(8)) {
		text += numbered(m.lines, m.lines+1)
		m.lines++
	}
	cut := len(text) - m.rng.IntN(2)*m.rng.IntN(40)
	w.rest = text[cut:]
	return text[:cut]
}

func (w *program) endLine() {
	add(w.path, w.rest)
	w.rest = ""
}

// writeSlowly writes a file in two steps, as a copy of any size is.
func (m *model) writeSlowly(path, text string) {
	half := m.rng.IntN(len(text) + 1)
	write(path, text[:half])
	m.pause()
	add(path, text[half:])
}

func (m *model) pause() { time.Sleep(time.Duration(m.rng.IntN(3)*m.rng.IntN(12)) * time.Millisecond) }

// changes are what can happen to the files of a program.
var changes = []func(m *model, w *program){
	func(m *model, w *program) { add(w.path, m.nextText(w)) },
	func(m *model, w *program) { add(w.path, m.nextText(w)) },
	func(m *model, w *program) { add(w.path, m.nextText(w)) },
	func(m *model, w *program) { // renamed, and written to until the writer notices
		m.retired = append(m.retired, m.newName(w))
		rotated := m.retired[len(m.retired)-1]
		move(w.path, rotated)
		write(w.path, "")
		m.pause()
		text := m.nextText(w)
		add(rotated, text+w.rest)
		w.rest = ""
	},
	func(m *model, w *program) { // copied and truncated
		w.endLine()
		m.retired = append(m.retired, m.newName(w))
		m.writeSlowly(m.retired[len(m.retired)-1], read(w.path))
		write(w.path, "")
	},
	func(m *model, w *program) { // compressed, once it is rotated
		if len(m.retired) > 0 {
			plain, draft := m.retired[0], m.newName(w)
			m.retired = m.retired[1:]
			m.writeSlowly(draft, gz(read(plain)))
			move(draft, plain+".gz")
			packtest.Do(os.Remove(plain))
		}
	},
	func(m *model, w *program) { m.writeSlowly(m.newName(w), read(w.path)) },
	func(m *model, w *program) { write(m.newName(w), gz(read(w.path))) },
	func(m *model, w *program) { // replaced by a longer copy, as rsync does
		draft := m.newName(w)
		m.writeSlowly(draft, read(w.path)+m.nextText(w))
		m.pause()
		move(draft, w.path)
	},
	func(m *model, w *program) { packtest.Do(os.Link(w.path, m.newName(w))) },
	func(m *model, w *program) { packtest.Do(os.Symlink(w.path, m.newName(w))) },
}

// A consumer runs Follow again and again, and counts what that yields.
type consumer struct {
	stall sync.Mutex // is held to keep the loop from going on

	mu       sync.Mutex
	counts   map[string]int
	problems []error
}

// start runs Follow until the result is called, or until it has delivered so many events.
func (c *consumer) start(ctx context.Context, path, state string, events int) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for e, err := range Follow(ctx, []string{path}, &Options{StateFile: state, timing: brisk}) {
			if err == nil && events == 0 {
				break
			}
			events--
			c.stall.Lock()
			c.mu.Lock()
			if err == nil {
				c.counts[message(e)]++
				err = e.Err
			}
			if err != nil {
				c.problems = append(c.problems, err)
			}
			c.mu.Unlock()
			c.stall.Unlock()
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (c *consumer) hasSeen(lines int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.counts) >= lines
}

func TestFollowAgainstAModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	seeds := *modelSeeds
	if testing.Short() {
		seeds /= 8
	}
	// The histories mostly wait, so they run side by side.
	var histories sync.WaitGroup
	slots := make(chan struct{}, 8)
	for seed := range uint64(seeds) {
		slots <- struct{}{}
		histories.Go(func() {
			t.Run(fmt.Sprint(seed), func(t *testing.T) { followModel(t, seed) })
			<-slots
		})
	}
	histories.Wait()
}

func followModel(t *testing.T, seed uint64) {
	base := t.TempDir()
	m := &model{rng: rand.New(rand.NewPCG(seed, 0)), folder: filepath.Join(base, "logs")}
	packtest.Do(os.MkdirAll(filepath.Join(m.folder, "sub"), 0o755))
	packtest.Do(os.Symlink(m.folder, filepath.Join(base, "link")))
	for _, name := range []string{"a.log", "kube-apiserver.INFO.20250307-091501.812"} {
		m.programs = append(m.programs, &program{path: filepath.Join(m.folder, name)})
		write(filepath.Join(m.folder, name), "")
	}
	spellings := []string{m.folder, filepath.Join(base, "link")}
	state := filepath.Join(m.folder, "state")
	c := &consumer{counts: map[string]int{}}
	const all = -1

	stop := c.start(t.Context(), spellings[0], state, all)
	for range 12 {
		meanwhile := m.rng.IntN(4)
		switch meanwhile {
		case 0:
			stop()
		case 1:
			c.stall.Lock()
		}
		for range m.rng.IntN(8) {
			changes[m.rng.IntN(len(changes))](m, m.programs[m.rng.IntN(len(m.programs))])
			m.pause()
		}
		switch meanwhile {
		case 0:
			stop = c.start(t.Context(), spellings[m.rng.IntN(2)], state, []int{all, m.rng.IntN(30)}[m.rng.IntN(2)])
		case 1:
			c.stall.Unlock()
		}
		time.Sleep(time.Duration(m.rng.IntN(3)) * brisk.Quiet)
	}
	stop()
	stop = c.start(t.Context(), spellings[0], state, all)
	for _, w := range m.programs {
		w.endLine()
	}
	assert.Eventually(t, func() bool { return c.hasSeen(m.lines) }, 30*time.Second, 10*time.Millisecond)
	time.Sleep(brisk.Linger + 2*brisk.Quiet) // in which a repeat would come
	stop()

	require.Empty(t, c.problems)
	var wrong []string
	for i := range m.lines {
		if count := c.counts[fmt.Sprint("n", i)]; count != 1 {
			wrong = append(wrong, fmt.Sprintf("n%d came %d times", i, count))
		}
	}
	require.Empty(t, strings.Join(wrong, ", "))
	require.Len(t, c.counts, m.lines)
}
