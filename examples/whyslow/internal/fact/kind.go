package fact

import (
	"math"
	"time"
)

// A Kind is a sort of fact. All that there is to know of one is in its row of the
// table below.
type Kind uint8

// The kinds.
const (
	EtcdRequest    Kind = iota // slow, by etcd's account
	TracedRequest              // slow, by the apiserver's trace
	AuditedRequest             // slow, by its audit log or its HTTP lines
	SQL                        // a slow statement in kine

	RequestFailed // with a status from 500; Subject is its API group
	Rejected      // by Priority and Fairness
	EtcdFailure   // etcd's client gave up on a call
	StorageFailed // the apiserver passed such an error on
	SQLFailed
	LeaseTimeout   // the apiserver did not get a lease read or renewed in time
	Abandoned      // another request timed out, or its client left; Subject is its API group
	Unanswered     // likewise, by the lines that do not name the request
	ClientFailed   // a controller got no answer from the apiserver
	WebhookHung    // a call timed out, or outlasted its request
	WebhookFailed  // at once, which slows nothing
	NoSpace        // the alarm, or a write that it refused
	StorageUnready // a health check of etcd failed, its own or the apiserver's
	NoLeader       // a watch ended or a check failed for want of one
	Silence        // the apiserver took no requests

	SlowSync
	LateHeartbeat
	ReadIndexWait
	LeaderLost // which was Peer
	Campaign
	SteppedDown
	NoQuorum // a member that starts cannot join
	DiskFull
	DataDamage     // Subject is the member, if it is not the one that logs it
	BadCertificate // between programs of the control plane
	BadClient      // the apiserver refused a client's certificate
	APIUnavailable // Subject is the API group
	ClockDrift     // against Peer
	StrangeError   // no record knows it; Subject is its pattern
	PeerClosed     // Peer's end of a connection is gone
	PeerSilent     // Peer does not answer
	PeerInactive   // one or the other: capnslog does not say
	DialFailed     // Subject is the address
	Unready        // a health check of the apiserver failed or was slow
	DiskError      // Subject is the device
	LeaderElected  // which is Peer
	VoteRefused    // to Peer
	OtherError     // as StrangeError, but of a program that errs about workloads all day
	Handover
	Defrag

	// Of the rest, Subject is the program.
	Started
	Stopped // on request
	Fatal
	Panic
	Killed // by a signal that it could not handle
	OOMKilled
	LeaseLost
	Restarted // with no word of how it had ended

	// Kinds is how many there are.
	Kinds
)

// Traits is all that whyslow knows of a Kind.
type Traits struct {
	// Says is the sentence for such a fact. It may have {request}, {took}, {member},
	// {subject}, {webhook} and {error}.
	Says  string
	Class Class
	// Exit is the reason, as -json prints it, if the fact is the end of a program.
	Exit string

	// Symptom says that something is wrong. Other facts are clues, which only help
	// to explain. If Once is set, the kind is a symptom only once it persists so.
	Symptom bool
	Once    Persistence
	// Weight is the least harm that one such fact stands for.
	Weight time.Duration
	// Track and Reach say which episode a symptom joins: the last on its Track, if
	// that ended less than Reach before, or a second if Reach is 0.
	Track Track
	Reach time.Duration

	// Everyday marks what healthy clusters log so readily that even a log of nothing else
	// has to persist.
	Everyday bool
	// Floods marks what is logged by the thousand. Those of a second are kept as one.
	Floods bool
}

// A Persistence is a run of facts, each less than Gap after the last, that Lasts at
// least so long and has so many separate Moments.
type Persistence struct {
	Gap, Lasts time.Duration
	Moments    int
	PerSubject bool // each Subject has runs of its own
}

// A Class is how a fact is counted and drawn.
type Class uint8

// The classes.
const (
	Event   Class = iota
	Request       // a slow one
	Failure       // of a request or a call
	Stall         // a pause within a program
	Fault         // a state that will not mend itself
	Start
	Exit
)

// A Track keeps apart the symptoms that can go on for days beside other trouble.
type Track uint8

// The tracks.
const (
	MainTrack Track = iota
	WebhookTrack
	AggregatedTrack
	CertificateTrack
	ClockTrack
	PeerTrack
	ErrorTrack

	// Tracks is how many there are.
	Tracks
)

const (
	second = time.Second
	minute = time.Minute

	// A failure is logged when its request ends, which for etcd's own timeout is 7 s
	// after the trouble that it belongs to.
	timeout = 7 * second
	// nominal is the weight of a state that may have hurt nobody, so that it ranks
	// below one that did.
	nominal = 10 * time.Millisecond
)

var (
	// A client that quits abandons all its requests at once, and any cluster has that.
	recurring = Persistence{Gap: 10 * second, Moments: 3, Lasts: 2 * second}
	// A planned change of leader ends watches too, and a queue overflows when a
	// controller starts, but either is over within a second or so.
	sustained = Persistence{Gap: 5 * second, Moments: 3, Lasts: 2 * second}
	// A program that is locked out tries again within seconds, as a probe does. A scraper with a stale
	// certificate comes every 30 s or less often.
	lockedOut = Persistence{Gap: 15 * second, Moments: 3, Lasts: 2 * second}
	// A backend takes up to a minute or two to come up, and is checked ever less often.
	staysDown = Persistence{Gap: 6 * minute, Moments: 3, Lasts: 3 * minute, PerSubject: true}
	// Peers are probed every 30 s, and one probe that is held up looks like drift.
	drifting = Persistence{Gap: 65 * second, Moments: 2, Lasts: 25 * second, PerSubject: true}
	// A node's upgrade or reboot takes a member away for some minutes.
	staysAway = Persistence{Gap: minute, Moments: 3, Lasts: 15 * minute, PerSubject: true}
	// An address can be stale for good and hurt nobody. It takes a log of little else.
	never = Persistence{Gap: minute, Moments: math.MaxInt, PerSubject: true}
	// Any program logs an error now and then, or many at once.
	burst = Persistence{Gap: 5 * second, Moments: 20, Lasts: 10 * second}
)

var traits = [Kinds]Traits{
	EtcdRequest:    {Says: "{request}", Class: Request, Symptom: true},
	TracedRequest:  {Says: "{request}", Class: Request, Symptom: true},
	AuditedRequest: {Says: "{request}", Class: Request, Symptom: true},
	SQL:            {Says: "{request}", Class: Request, Symptom: true},

	RequestFailed:  {Says: "{request} failed: {error}", Class: Failure, Symptom: true, Weight: second, Reach: 2 * second},
	Rejected:       {Says: "{request} was rejected: too many requests", Class: Failure, Symptom: true, Once: sustained, Weight: second, Reach: 2 * second, Floods: true},
	EtcdFailure:    {Says: "a call to etcd failed: {error}", Class: Failure, Symptom: true, Weight: second, Reach: timeout},
	StorageFailed:  {Says: "a request failed: {error}", Class: Failure, Symptom: true, Weight: second, Reach: timeout},
	SQLFailed:      {Says: "the database failed: {error}", Class: Failure, Symptom: true, Weight: second, Reach: timeout},
	LeaseTimeout:   {Says: "{request} timed out", Class: Failure, Symptom: true, Weight: second, Reach: timeout},
	Abandoned:      {Says: "{request} timed out, or its client left", Class: Failure, Symptom: true, Once: recurring, Weight: second, Reach: timeout, Everyday: true},
	Unanswered:     {Says: "a request timed out, or its client left", Class: Failure, Symptom: true, Once: recurring, Weight: nominal, Reach: timeout, Floods: true, Everyday: true},
	ClientFailed:   {Says: "a call to the apiserver failed: {error}", Class: Failure, Symptom: true, Weight: second, Reach: timeout, Floods: true},
	WebhookHung:    {Says: "{webhook} failed: {error}", Class: Failure, Symptom: true, Weight: second},
	WebhookFailed:  {Says: "{webhook} failed: {error}", Class: Failure, Symptom: true, Weight: second, Track: WebhookTrack, Reach: timeout},
	NoSpace:        {Says: "{error}", Class: Fault, Symptom: true, Weight: second},
	StorageUnready: {Says: "a health check of etcd failed: {error}", Class: Failure, Symptom: true, Once: lockedOut, Weight: nominal, Reach: timeout, Floods: true},
	NoLeader:       {Says: "{error}, as etcd had no leader", Class: Failure, Symptom: true, Once: sustained, Weight: nominal, Reach: timeout, Floods: true},
	Silence:        {Says: "no request was received for {took} before this one", Class: Stall, Symptom: true},

	SlowSync:       {Says: "a sync of the raft log took {took}", Class: Stall, Symptom: true},
	LateHeartbeat:  {Says: "the leader sent no heartbeat for {took}", Class: Stall, Symptom: true},
	ReadIndexWait:  {Says: "reads got no answer from the leader in time", Class: Stall, Symptom: true, Weight: second / 2},
	LeaderLost:     {Says: "{subject} is no longer the leader", Symptom: true, Weight: second},
	Campaign:       {Says: "{member} called an election", Symptom: true, Weight: second, Reach: 3 * second},
	SteppedDown:    {Says: "{member} stepped down, as it heard from no quorum", Symptom: true, Weight: second},
	NoQuorum:       {Says: "{member} could not join, for want of a quorum", Class: Fault, Symptom: true, Weight: second, Reach: timeout},
	DiskFull:       {Says: "{error}", Class: Fault, Symptom: true, Weight: second, Reach: minute, Floods: true},
	DataDamage:     {Says: "{error}", Class: Fault, Symptom: true, Weight: second},
	BadCertificate: {Says: "a connection was refused: {error}", Class: Fault, Symptom: true, Once: lockedOut, Weight: nominal, Track: CertificateTrack, Reach: lockedOut.Gap, Floods: true},
	BadClient:      {Says: "a client was refused: {error}", Class: Fault, Symptom: true, Once: lockedOut, Weight: nominal, Track: CertificateTrack, Reach: lockedOut.Gap, Floods: true},
	APIUnavailable: {Says: "{subject} is not available: {error}", Class: Fault, Symptom: true, Once: staysDown, Weight: nominal, Track: AggregatedTrack, Reach: staysDown.Gap, Floods: true},
	ClockDrift:     {Says: "the clock of {subject} is off by {error}", Class: Fault, Symptom: true, Once: drifting, Weight: nominal, Track: ClockTrack, Reach: drifting.Gap},
	StrangeError:   {Says: "{subject}", Symptom: true, Once: burst, Weight: nominal, Track: ErrorTrack, Reach: minute, Floods: true},
	PeerClosed:     {Says: "the connection to {subject} broke: {error}", Symptom: true, Once: staysAway, Weight: nominal, Track: PeerTrack, Reach: minute, Everyday: true},
	PeerSilent:     {Says: "{subject} does not answer: {error}", Symptom: true, Once: staysAway, Weight: nominal, Track: PeerTrack, Reach: minute, Floods: true},
	PeerInactive:   {Says: "the connection to {subject} was lost"},
	DialFailed:     {Says: "no connection to {subject}: {error}", Symptom: true, Once: never, Weight: nominal, Reach: timeout, Floods: true},
	Unready:        {Says: "the health check {error} after {took}", Floods: true},
	DiskError:      {Says: "the kernel reports an error of the disk {subject}", Floods: true},
	LeaderElected:  {Says: "{subject} is the leader"},
	VoteRefused:    {Says: "{member} would not vote for {subject}"},
	OtherError:     {Says: "{subject}", Floods: true},
	Handover:       {Says: "the leader hands over"},
	Defrag:         {Says: "defragmenting took {took}", Class: Stall},

	Started:   {Says: "{subject} started", Class: Start},
	Stopped:   {Says: "{subject} was told to stop", Class: Exit, Exit: "signal"},
	Fatal:     {Says: "{subject} gave up: {error}", Class: Exit, Exit: "fatal", Symptom: true, Weight: second, Reach: timeout},
	Panic:     {Says: "{subject} panicked: {error}", Class: Exit, Exit: "panic", Symptom: true, Weight: second},
	Killed:    {Says: "{subject} was killed by the signal {error}", Class: Exit, Exit: "signal", Symptom: true, Weight: second},
	OOMKilled: {Says: "the kernel killed {subject} for lack of memory: {error}", Class: Exit, Exit: "oom", Symptom: true, Weight: second},
	LeaseLost: {Says: "{subject} lost its lease, and so ended", Class: Exit, Exit: "lease-lost", Symptom: true, Weight: second, Reach: timeout},
	Restarted: {Says: "{subject} started again, with no word of how it had ended", Class: Exit, Exit: "restart"},
}

// Traits returns k's row of the table.
func (k Kind) Traits() *Traits { return &traits[k] }
