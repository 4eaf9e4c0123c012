package diagnosis

import (
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

var certificateChecks = []string{
	"the dates and the issuer of the certificate (kubeadm certs check-expiration, openssl x509), and the node's clock",
}

// refusedCertificate: handshakes keep failing on a certificate. Some stray client's may
// do so for months, so they explain other trouble only if that names them, or begins
// with them.
func refusedCertificate(s situation) *Finding {
	servers, clients := s.during(fact.BadCertificate), s.during(fact.BadClient)
	if s.track == fact.MainTrack {
		servers, clients = s.around(fact.BadCertificate), s.around(fact.BadClient)
		named := s.symptoms.For(fact.Untrusted)
		lockedOut := len(clients) > 0 && len(s.failures.For(fact.Unauthorized)) > 0
		if len(named) == 0 && !lockedOut && !s.beginsWith(servers) {
			return nil
		}
		servers = fact.Join(servers, named)
	}
	f := &Finding{
		Confidence: Certain,
		Summary:    "A certificate was not trusted, so connections failed.",
		Evidence:   cite(servers, clients, s.failures, s.exits()),
	}
	if slices.ContainsFunc(slices.Concat(servers, clients), func(f *fact.Fact) bool { return strings.Contains(f.Error, "expired") }) {
		f.Summary = "A certificate has expired, so connections failed."
	}
	return f
}

// beginsWith reports whether the episode is of failures that set in with the refusals,
// and not of a member that is slow.
func (s situation) beginsWith(refusals fact.Facts) bool {
	const several = 3
	cannotJoin := len(s.symptoms.Of(fact.NoQuorum, fact.Campaign, fact.Fatal)) > 0
	slowMember := len(s.during(fact.EtcdRequest))+len(s.during(fact.SlowSync)) > 0 && !cannotJoin
	tooFew := refusals.Count() < several && !s.isExcerpt
	if len(refusals) == 0 || tooFew || slowMember {
		return false
	}
	first := refusals[0]
	before := s.Of(fact.BadCertificate).Between(first.Start.Add(-time.Minute), first.Start.Add(-time.Nanosecond))
	return first.Start.Before(s.End) && (len(before) == 0 || cannotJoin)
}
