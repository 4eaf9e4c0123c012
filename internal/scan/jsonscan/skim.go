package jsonscan

import "github.com/kubelog/kubelog/internal/simd"

// Skim is Raw for a value that may be huge. Of an object or an array it checks only
// that the brackets close, at any depth.
func (s *Scanner) Skim() []byte {
	if c := s.Peek(); s.Problem != "" || (c != '{' && c != '[') {
		return s.Raw()
	}
	start := s.Pos
	n := simd.NestedLen(s.Src[start:])
	if n == 0 {
		s.Pos = len(s.Src)
		s.fail(CutOff)
		return nil
	}
	s.Pos += n
	return s.Src[start:s.Pos:s.Pos]
}
