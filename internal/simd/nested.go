package simd

import (
	"math/bits"

	"github.com/kubelog/kubelog/internal/fastpath"
)

// NestedLen returns the length of the JSON object or array that src starts with, or 0
// if it does not close. It follows strings and brackets, and checks nothing else.
func NestedLen(src []byte) int {
	var (
		state   nesting
		classes [16]blockClasses
		done    int
	)
	for vector && !fastpath.Disabled && len(src)-done >= block {
		blocks := min((len(src)-done)/block, len(classes))
		classifyVector(&classes[0], src[done:done+blocks*block])
		if n := state.passBlocks(classes[:blocks]); n > 0 {
			return done + n
		}
		done += blocks * block
	}
	if n := state.passBytes(src[done:]); n > 0 {
		return done + n
	}
	return 0
}

// A nesting is a place in a JSON value.
type nesting struct {
	depth    int
	inString uint64 // all ones, or zero
	escaped  uint64 // 1 after a backslash
}

// passBytes returns how much of src it takes to close the value, or 0.
func (s *nesting) passBytes(src []byte) int {
	for i := int(s.escaped); i < len(src); i++ {
		switch c := src[i]; {
		case c == '\\':
			i++
		case c == '"':
			s.inString = ^s.inString
		case s.inString != 0:
		case c == '{', c == '[':
			s.depth++
		case c == '}', c == ']':
			s.depth--
			if s.depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// A blockClasses has one bit for each byte of a block that is of that class.
type blockClasses struct{ quotes, backslashes, openers, closers uint64 }

// passBlocks is the fast path of passBytes, for whole blocks. With it, decoding an audit
// event with a large body takes a sixth of the instructions.
func (s *nesting) passBlocks(blocks []blockClasses) int {
	depth := s.depth
	inString := s.inString
	carry := s.escaped
	for i := range blocks {
		b := &blocks[i]
		escaped := carry
		carry = 0
		for left := b.backslashes &^ escaped; left != 0; {
			first := left & -left
			escaped |= first << 1
			carry = first >> 63
			left &^= first | first<<1
		}
		strings := prefixXOR(b.quotes&^escaped) ^ inString
		inString = -(strings >> 63)
		openers := b.openers &^ (strings | escaped)
		closers := b.closers &^ (strings | escaped)

		if closing := bits.OnesCount64(closers); closing < depth {
			depth += bits.OnesCount64(openers) - closing
			continue
		}
		for passed := 1; closers != 0; passed++ {
			if depth+bits.OnesCount64(openers&(closers^(closers-1))) == passed {
				return i*block + bits.TrailingZeros64(closers) + 1
			}
			closers &= closers - 1
		}
		depth += bits.OnesCount64(openers) - bits.OnesCount64(b.closers&^(strings|escaped))
	}
	*s = nesting{depth, inString, carry}
	return 0
}

// prefixXOR sets each bit at or below which w has an odd number of bits.
func prefixXOR(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}
