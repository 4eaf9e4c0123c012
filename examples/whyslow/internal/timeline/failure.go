package timeline

import (
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/k3slog"
)

// This file has the failures that records of several kinds report.

// clientFailed takes a call to the apiserver that got no answer. A refusal by the
// authorizer, a conflict and the like are answers.
func (s *recorder) clientFailed(e *kubelog.Event, err []byte) {
	switch reason := reasonOf(err); {
	case containsAny(err, "etcdserver: "):
		s.storageFailed(e, fact.StorageFailed, err)
	case reason == fact.OtherReason, reason == fact.Unavailable, containsAny(err, "is forbidden", "failed calling webhook", "metrics.k8s.io"):
	default:
		s.note(e, fact.Fact{Kind: fact.ClientFailed, Reason: reason, Error: s.rootCause(err)})
	}
}

func (s *recorder) storageFailed(e *kubelog.Event, kind fact.Kind, err []byte) {
	if !s.run.Is(fact.Etcd | fact.Controllers | fact.Kubelet | fact.RKE2) {
		s.run.suggestRole(fact.APIServer)
	}
	switch {
	case kubelog.ErrorKindOf(err) == kubelog.ErrorTooLarge:
	case isOutOfSpace(e, err):
		s.outOfSpace(e, err)
	case containsAny(err, "corrupt cluster"):
		s.note(e, fact.Fact{Kind: fact.DataDamage, Error: s.rootCause(err)})
	default:
		s.note(e, fact.Fact{Kind: kind, Reason: reasonOf(err), Error: s.rootCause(err)})
	}
}

func (s *recorder) handshakeFailed(e *kubelog.Event, err []byte) {
	if reasonOf(err) == fact.Untrusted {
		s.note(e, fact.Fact{Kind: fact.BadCertificate, Reason: fact.Untrusted, Error: s.rootCause(err)})
	}
}

// sqlFailed passes over the errors that are kine's way of saying no.
func (s *recorder) sqlFailed(e *kubelog.Event, op string, err []byte) {
	s.run.Roles |= fact.Kine
	routine := kubelog.ErrorKindOf(err) == kubelog.ErrorCanceled || containsAny(err, "compacted", "future revision", "duplicate key", "key exists")
	switch {
	case routine:
	case isOutOfSpace(e, err):
		s.outOfSpace(e, err)
	default:
		s.note(e, fact.Fact{Kind: fact.SQLFailed, Op: op, Reason: reasonOf(err), Error: s.intern(err)})
	}
}

// isOutOfSpace reports whether err, which is in e, is for a full disk or a full database.
func isOutOfSpace(e *kubelog.Event, err []byte) bool {
	kind := kubelog.ErrorKindOf(err)
	if kind == kubelog.ErrorDiskFull { // The kernel has the same words for other limits.
		return !containsAny(e.Raw, "inotify", "cgroup")
	}
	return kind == kubelog.ErrorQuota
}

// outOfSpace takes an error for which isOutOfSpace holds, in any program.
func (s *recorder) outOfSpace(e *kubelog.Event, err []byte) {
	if kubelog.ErrorKindOf(err) == kubelog.ErrorQuota {
		s.note(e, fact.Fact{Kind: fact.NoSpace, Write: true, Error: "etcdserver: mvcc: database space exceeded"})
		return
	}
	why := s.sentence(e)
	if _, quotesRequest := s.record.(*k3slog.SQLError); quotesRequest {
		why = s.intern(err)
	}
	s.note(e, fact.Fact{Kind: fact.DiskFull, Error: why})
}

// strangeError keeps an error that says nothing to whyslow, by its pattern.
func (s *recorder) strangeError(e *kubelog.Event) {
	if s.run.isBystander() {
		return
	}
	s.scratch = e.AppendPattern(s.scratch[:0])
	f := fact.Fact{Kind: fact.StrangeError, Subject: cmp.Or(s.intern(s.scratch), "an error without a message")}
	inK3sOutsideEtcd := s.run.Is(fact.K3s) && e.Format != etcdlog.FormatZap
	if inK3sOutsideEtcd || s.run.Is(fact.Controllers|fact.Kubelet|fact.RKE2) {
		f.Kind = fact.OtherError
	}
	s.note(e, f)
}
