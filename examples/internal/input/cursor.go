package input

import (
	"archive/tar"
	"io"
	"slices"
	"sync"
)

// idleCursors is how many tars are kept open between two of their files.
const idleCursors = 4

// cursors opens the files in tars. A tar can only be read forwards, so it is left
// open after one file in case the next that is wanted comes later.
type cursors struct {
	mu   sync.Mutex
	idle []*cursor // the oldest first
}

// A cursor reads one file of a tar.
type cursor struct {
	*tar.Reader
	content *content
	bundle  *file
	next    int // the index of the entry after this one
	pool    *cursors
}

// open returns the entry of bundle with that index.
func (p *cursors) open(bundle *file, index int) (io.ReadCloser, error) {
	c := p.take(bundle, index)
	if c == nil {
		stored, err := bundle.open()
		if err != nil {
			return nil, err
		}
		content, err := unpack(stored, 0, unlimited)
		if err != nil {
			stored.Close()
			return nil, err
		}
		content.closers = append(content.closers, stored)
		c = &cursor{Reader: tar.NewReader(content), content: content, bundle: bundle, pool: p}
	}
	for ; c.next <= index; c.next++ {
		if _, err := nextEntry(c.Reader); err != nil {
			c.content.Close()
			return nil, err
		}
	}
	return c, nil
}

// take returns the idle cursor that is nearest before index, or nil.
func (p *cursors) take(bundle *file, index int) (nearest *cursor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		if c.bundle == bundle && c.next <= index && (nearest == nil || c.next > nearest.next) {
			nearest = c
		}
	}
	p.idle = slices.DeleteFunc(p.idle, func(c *cursor) bool { return c == nearest })
	return nearest
}

// Close makes c idle.
func (c *cursor) Close() error {
	p := c.pool
	p.mu.Lock()
	p.idle = append(p.idle, c)
	if len(p.idle) <= idleCursors {
		p.mu.Unlock()
		return nil
	}
	oldest := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	p.mu.Unlock()
	return oldest.content.Close() // which comes back here for a tar in a tar
}

func (p *cursors) close() {
	for len(p.idle) > 0 {
		c := p.idle[0]
		p.idle = p.idle[1:]
		c.content.Close()
	}
}
