package diagnose

import (
	"cmp"
	"hash/maphash"
	"iter"
	"strings"
	"time"
	"unique"

	"github.com/kubelog/kubelog/klog"
)

// A registry finds a pod by whatever a line knows of it.
//
// A UID leads to one pod for good. A name leads to all pods that have had it, among which the time decides. An id leads to the
// pod whose current sandbox or container has it, and is forgotten once that is replaced.
type registry struct {
	all    []*pod
	byUID  map[key]*pod
	byName map[key]*pod
	byID   map[key]*pod
	owners map[key]*pod // those that stand for refused pods
}

// A key is the hash of a text, which takes far less memory than an id does. Among a million
// keys, two are the same in one run of 30 million.
type key uint64

var keySeed = maphash.MakeSeed()

func keyOf(parts ...[]byte) key {
	var h maphash.Hash
	h.SetSeed(keySeed)
	for _, part := range parts {
		_, _ = h.Write(part) // a Hash cannot fail
		_ = h.WriteByte('/')
	}
	return key(h.Sum64())
}

func newRegistry() registry {
	return registry{byUID: map[key]*pod{}, byName: map[key]*pod{}, byID: map[key]*pod{}, owners: map[key]*pod{}}
}

// shared returns text as a string that all its uses share.
func shared(text []byte) string { return unique.Make(string(text)).Value() }

// clockSkew is how far the lines of two programs about one moment can be apart.
const clockSkew = 10 * time.Second

func (r *registry) newPod(now instant) *pod {
	p := &pod{first: now}
	r.all = append(r.all, p)
	return p
}

// maxNamesakes is how many pods of one name are looked at.
const maxNamesakes = 64

// namesakes yields the pods with a name, the one that was made last first.
func (r *registry) namesakes(namespace, name []byte) iter.Seq[*pod] {
	return func(yield func(*pod) bool) {
		p := r.byName[keyOf(namespace, name)]
		for range maxNamesakes {
			if p == nil || (!p.merged && !yield(p)) {
				return
			}
			p = p.namesake
		}
	}
}

// holder returns the pod that had a name at some time, or nil.
func (r *registry) holder(named klog.Pod, now instant) (holder *pod) {
	var soon *pod // which counts only if there is no other, as the old pod's last lines can come just before it
	for p := range r.namesakes(named.Namespace, named.Name) {
		switch wait := p.first.since(now); {
		case wait <= 0 && (holder == nil || p.first > holder.first):
			holder = p
		case wait > 0 && wait < clockSkew:
			soon = p
		}
	}
	return cmp.Or(holder, soon)
}

// find returns the pod that a line names, which may be a new one. It returns nil if the line names none.
func (r *registry) find(named klog.Pod, now instant) *pod {
	hasName := len(named.Name) > 0 && len(named.Namespace) > 0
	switch {
	case len(named.UID) > 0:
		return r.findByUID(named, hasName, now)
	case !hasName:
		return nil
	}
	if p := r.holder(named, now); p != nil {
		return p
	}
	return r.again(named, now)
}

// again returns a new pod, which takes a name over from any earlier one.
func (r *registry) again(named klog.Pod, now instant) *pod {
	p := r.newPod(now)
	r.name(p, named)
	return p
}

func (r *registry) name(p *pod, named klog.Pod) {
	k := keyOf(named.Namespace, named.Name)
	p.Namespace, p.Name = shared(named.Namespace), string(named.Name)
	p.namesake, r.byName[k] = r.byName[k], p
}

func (r *registry) findByUID(named klog.Pod, hasName bool, now instant) *pod {
	p := r.byUID[keyOf(named.UID)]
	isEarliest := p != nil && now != 0 && now < p.first // so its log is read after another that has the pod
	if p != nil && p.Namespace != "" && !isEarliest {
		return p
	}
	var same *pod // as the lines without a UID know it
	if holder := r.holder(named, now); hasName && holder != nil && holder.UID == "" && !holder.removed {
		same = holder
	}
	switch {
	case p == nil && same != nil:
		p = same
	case p == nil:
		p = r.newPod(now)
	case same != nil:
		p.absorb(same)
	}
	if isEarliest {
		p.first = now
	}
	if p.UID == "" {
		p.UID = string(named.UID)
		r.byUID[keyOf(named.UID)] = p
	}
	if hasName && p.Namespace == "" {
		r.name(p, named)
	} else if p.Name == "" {
		p.Name = string(named.Name)
	}
	return p
}

// findNamespaces is for the pods that only lines about their volumes have named, as up to 1.20. Each is
// joined with the only other pod of that name, if that has no UID.
func (r *registry) findNamespaces() {
	bare := map[string]*pod{}
	for _, p := range r.all {
		if p.Namespace == "" && p.UID != "" {
			bare[p.Name] = p
		}
	}
	others := map[string][]*pod{}
	for _, p := range r.all {
		if bare[p.Name] != nil && p != bare[p.Name] && !p.merged && p.OwnerKind == "" {
			others[p.Name] = append(others[p.Name], p)
		}
	}
	for name, same := range others {
		if p, other := bare[name], same[0]; len(same) == 1 && other.UID == "" && mayBeSame(p.node(), other.node()) {
			p.Namespace = other.Namespace
			p.absorb(other)
		}
	}
}

// joinHalves gives a pod that only the control plane has named to the one that is nearest in time among those that only
// a node has. They have stayed apart if their logs were not read side by side, or if a zone is wrong.
func (r *registry) joinHalves(p *pod) {
	if p.UID != "" || p.kubelet != nil || p.OwnerKind != "" || p.isPending() {
		return
	}
	distance := func(other *pod) time.Duration { return other.first.since(cmp.Or(p.bound, p.first)).Abs() }
	var nearest *pod
	for other := range r.namesakes([]byte(p.Namespace), []byte(p.Name)) {
		isOnNode := other.UID != "" || other.kubelet != nil
		isFree := (other.bound == 0 || p.bound == 0) && mayBeSame(other.node(), p.Node)
		if isOnNode && isFree && (nearest == nil || distance(other) < distance(nearest)) {
			nearest = other
		}
	}
	if nearest != nil {
		nearest.absorb(p)
	}
}

// mayBeSame reports whether two names of nodes can be those of one, as "a" and "a.example.com" are.
func mayBeSame(a, b string) bool {
	a, _, _ = strings.Cut(a, ".")
	b, _, _ = strings.Cut(b, ".")
	return a == "" || b == "" || strings.EqualFold(a, b)
}

// owner returns what stands for the pods that were refused to a controller.
func (r *registry) owner(kind string, namespace, name []byte) *pod {
	k := keyOf([]byte(kind), namespace, name)
	if r.owners[k] == nil {
		p := r.newPod(0)
		p.OwnerKind, p.Namespace, p.Name = kind, shared(namespace), string(name)
		r.owners[k] = p
	}
	return r.owners[k]
}

// setID has id lead to p, in place of the one in slot, which is p's sandbox or one of its containers.
func (r *registry) setID(p *pod, slot *key, id []byte) {
	delete(r.byID, *slot)
	*slot = keyOf(id)
	r.byID[*slot] = p
}
