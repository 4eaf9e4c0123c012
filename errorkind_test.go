package kubelog_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

func TestErrorKindOf(t *testing.T) {
	for text, want := range map[string]kubelog.ErrorKind{
		"x509: certificate has expired or is not yet valid":         kubelog.ErrorCertExpired,
		"x509: certificate signed by unknown authority":             kubelog.ErrorCertUntrusted,
		"x509: certificate is valid for a, not b":                   kubelog.ErrorCertInvalid,
		"database or disk is full":                                  kubelog.ErrorDiskFull,
		"etcdserver: mvcc: database space exceeded":                 kubelog.ErrorQuota,
		"etcdserver: no leader":                                     kubelog.ErrorNoLeader,
		"etcdserver: leader changed":                                kubelog.ErrorLeaderChanged,
		"etcdserver: too many requests":                             kubelog.ErrorOverloaded,
		"message larger than max (9 vs. 4)":                         kubelog.ErrorTooLarge,
		"database is locked":                                        kubelog.ErrorLocked,
		"context deadline exceeded: last error: connection refused": kubelog.ErrorRefused,
		"lookup etcd: no such host":                                 kubelog.ErrorUnreachable,
		"dial tcp: i/o timeout":                                     kubelog.ErrorTimeout,
		"context canceled":                                          kubelog.ErrorCanceled,
		`Get "https://a/api?timeout=5s": EOF`:                       kubelog.ErrorClosed,
		"invalid bearer token":                                      "",
		"":                                                          "",
	} {
		require.Equal(t, want, kubelog.ErrorKindOf([]byte(text)), text)
	}
}

func ExampleErrorKindOf() {
	fmt.Println(kubelog.ErrorKindOf([]byte("dial tcp 192.0.2.1:6443: connect: connection refused")))
	// Output: refused
}
