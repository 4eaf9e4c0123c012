package diagnose

import (
	"hash/maphash"
	"unique"

	"github.com/kubelog/kubelog/klog"
)

// A registry finds a pod by whatever a line knows of it.
//
// A UID leads to one pod for good. A name leads to the latest pod that has it. An id leads to the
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

func (r *registry) newPod() *pod {
	p := new(pod)
	r.all = append(r.all, p)
	return p
}

// find returns the pod that a line names, which may be a new one. It returns nil if the line names none.
func (r *registry) find(named klog.Pod) *pod {
	hasName := len(named.Name) > 0 && len(named.Namespace) > 0
	switch {
	case len(named.UID) > 0:
		return r.findByUID(named, hasName)
	case !hasName:
		return nil
	}
	if p := r.byName[keyOf(named.Namespace, named.Name)]; p != nil {
		return p
	}
	return r.again(named)
}

// again returns a new pod, which takes a name over from any earlier one.
func (r *registry) again(named klog.Pod) *pod {
	p := r.newPod()
	r.name(p, named)
	return p
}

func (r *registry) name(p *pod, named klog.Pod) {
	p.Namespace, p.Name = shared(named.Namespace), string(named.Name)
	r.byName[keyOf(named.Namespace, named.Name)] = p
}

func (r *registry) findByUID(named klog.Pod, hasName bool) *pod {
	p := r.byUID[keyOf(named.UID)]
	if p != nil && p.Namespace != "" {
		return p
	}
	var namesake *pod // the same pod, as the lines without a UID know it
	if hasName {
		namesake = r.byName[keyOf(named.Namespace, named.Name)]
	}
	if namesake != nil && (namesake.UID != "" || namesake.removed) {
		namesake = nil
	}
	switch {
	case p == nil && namesake != nil:
		p = namesake
	case p == nil:
		p = r.newPod()
	case namesake != nil:
		p.absorb(namesake)
	}
	if p.UID == "" {
		p.UID = string(named.UID)
		r.byUID[keyOf(named.UID)] = p
	}
	if hasName {
		r.name(p, named)
	} else if p.Name == "" {
		p.Name = string(named.Name)
	}
	return p
}

// owner returns what stands for the pods that were refused to a controller.
func (r *registry) owner(kind string, namespace, name []byte) *pod {
	k := keyOf([]byte(kind), namespace, name)
	if r.owners[k] == nil {
		p := r.newPod()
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
