package kubelog_test

import (
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

type attrList []kubelog.Attr

func (l attrList) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr { return append(dst, l...) }

func TestAttr(t *testing.T) {
	// What each method returns.
	type view struct {
		kind     kubelog.AttrKind
		text     string
		signed   int64
		unsigned uint64
		duration time.Duration
		truth    bool
		time     time.Time
		parts    int
	}
	late := time.Date(9999, time.March, 7, 9, 15, 2, 120, time.FixedZone("", 3600))
	group := kubelog.GroupAttr("", attrList{kubelog.IntAttr("a", 1), kubelog.StringAttr("b", "x")})
	for _, c := range []struct {
		attr kubelog.Attr
		want view
	}{
		{kubelog.StringAttr("k", "a b"), view{text: "a b"}},
		{kubelog.TextAttr("k", kubelog.Text("\xff")), view{text: "\xff"}},
		{kubelog.TextAttr("k", nil), view{}},
		{kubelog.IDAttr("k", 255, 16), view{text: "ff"}},
		{kubelog.IDAttr("k", 5, 0), view{text: "101"}},
		{kubelog.IntAttr("k", -3), view{kind: kubelog.AttrInt, text: "-3", signed: -3}},
		{kubelog.UintAttr("k", math.MaxUint64), view{kind: kubelog.AttrUint, text: "18446744073709551615", unsigned: math.MaxUint64}},
		{kubelog.DurationAttr("k", time.Second), view{kind: kubelog.AttrDuration, text: "1s", signed: 1e9, duration: time.Second}},
		{kubelog.BoolAttr("k", true), view{kind: kubelog.AttrBool, text: "true", truth: true}},
		{kubelog.BoolAttr("k", false), view{kind: kubelog.AttrBool, text: "false"}},
		{kubelog.TimeAttr("k", late), view{kind: kubelog.AttrTime, text: "9999-03-07T09:15:02.00000012+01:00", time: late}},
		{kubelog.ListAttr("k", attrList{kubelog.IntAttr("", 7), group}), view{kind: kubelog.AttrList, text: "[7 {a=1 b=x}]", parts: 2}},
		{kubelog.GroupAttr("k", nil), view{kind: kubelog.AttrGroup, text: "{}"}},
	} {
		a := &c.attr
		assert.Equal(t, c.want, view{a.Kind(), string(a.AppendTo(nil)), a.Int64(), a.Uint64(), a.Duration(), a.Bool(), a.Time(), len(a.AppendAttrs(nil))})
		assert.Equal(t, "k="+c.want.text, a.String())
	}
}

func TestAttrKindString(t *testing.T) {
	assert.Equal(t, []string{"string", "duration", "group", "8"},
		[]string{kubelog.AttrString.String(), kubelog.AttrDuration.String(), kubelog.AttrGroup.String(), (kubelog.AttrGroup + 1).String()})
}

func TestSlogAttr(t *testing.T) {
	text := kubelog.Text("x")
	pair := attrList{kubelog.IntAttr("a", -1), kubelog.TextAttr("b", text)}
	attr := kubelog.GroupAttr("record", attrList{
		kubelog.IDAttr("member", 255, 16), kubelog.UintAttr("term", 7), kubelog.DurationAttr("took_ns", time.Second),
		kubelog.BoolAttr("ok", true), kubelog.TimeAttr("start", time.Unix(0, 0).UTC()),
		kubelog.GroupAttr("group", pair), kubelog.ListAttr("list", attrList{kubelog.GroupAttr("", pair)}),
	}).SlogAttr()
	clear(text)

	var out strings.Builder
	r := slog.NewRecord(time.Time{}, slog.LevelInfo, "m", 0)
	r.AddAttrs(attr)
	assert.NoError(t, slog.NewJSONHandler(&out, nil).Handle(t.Context(), r))
	assert.JSONEq(t, `{"level":"INFO","msg":"m","record":{"member":"ff","term":7,"took_ns":1000000000,"ok":true,
		"start":"1970-01-01T00:00:00Z","group":{"a":-1,"b":"x"},"list":[{"a":-1,"b":"x"}]}}`, out.String())
}
