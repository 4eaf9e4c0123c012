package etcdlog

import (
	"fmt"
	"strconv"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// A MemberID identifies a member of an etcd cluster. Zero is no member.
type MemberID uint64

// String returns the id as etcd prints it: in hex, without padding.
func (id MemberID) String() string { return strconv.FormatUint(uint64(id), 16) }

// AppendText appends what String returns to b.
func (id MemberID) AppendText(b []byte) ([]byte, error) {
	return strconv.AppendUint(b, uint64(id), 16), nil
}

// MarshalText returns what String does.
func (id MemberID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// UnmarshalText reads what String returns.
func (id *MemberID) UnmarshalText(b []byte) error {
	v, err := strconv.ParseUint(string(b), 16, 64)
	if err != nil {
		return fmt.Errorf("bad member id %q: want up to 16 hex digits", b)
	}
	*id = MemberID(v)
	return nil
}

// memberIDs is a list of ids as [kubelog.Attrs].
type memberIDs []MemberID

func (ids *memberIDs) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for _, id := range *ids {
		dst = append(dst, kubelog.IDAttr("", uint64(id), 16))
	}
	return dst
}

// memberID reads the value that c has chosen.
func memberID(c *cursor.Cursor) MemberID { return MemberID(c.Hex()) }

// localMember reads the field in which zap lines name their writer.
func localMember(c *cursor.Cursor) MemberID { return memberID(c.Optional("local-member-id")) }
