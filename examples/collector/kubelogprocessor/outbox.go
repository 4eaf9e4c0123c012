package kubelogprocessor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/xpdata/pref"
	"go.uber.org/zap"
)

// batchBytes is the text after which a new batch is begun, so that flushing many
// streams at once does not make a request that is too large to be accepted.
const batchBytes = 512 << 10

// An outbox holds finished records until the next consumer has taken them. It is
// bounded because, short of shutdown, it is added to only after it was emptied.
type outbox struct {
	next   consumer.Logs
	logger *zap.Logger

	batches []plog.Logs
	// The last batch grows while it has room, by one resource for each source.
	room    int
	places  map[*source]plog.LogRecordSlice
	refused bool // the last time
}

// add returns an empty record from src, which will hold about size bytes.
func (o *outbox) add(src *source, size int) plog.LogRecord {
	if o.places == nil || o.room < size {
		o.batches = append(o.batches, plog.NewLogs())
		o.room = batchBytes
		o.places = map[*source]plog.LogRecordSlice{}
	}
	o.room -= size
	records, ok := o.places[src]
	if !ok {
		records = src.appendTo(o.batches[len(o.batches)-1])
		o.places[src] = records
	}
	return records.AppendEmpty()
}

// send offers the batches in order. It stops at a refusal, which is an error that
// a retry may mend, and keeps the rest. A batch that is rejected for good is
// dropped, as it would block the others for ever.
func (o *outbox) send(ctx context.Context) (refusal, rejection error) {
	o.places = nil
	for len(o.batches) > 0 {
		count := o.batches[0].LogRecordCount()
		switch err := o.offer(ctx, o.batches[0]); {
		case consumererror.IsPermanent(err):
			o.logger.Error("Dropping records that the next consumer rejects for good", zap.Int("records", count), zap.Error(err))
			rejection = fmt.Errorf("%d records are dropped: %w", count, err)
		case err != nil:
			o.keep(err)
			return err, rejection
		}
		o.batches = slices.Delete(o.batches, 0, 1)
		o.refused = false
	}
	return nil, rejection
}

// offer sends batch so that it is intact afterwards.
func (o *outbox) offer(ctx context.Context, batch plog.Logs) error {
	if o.next.Capabilities().MutatesData {
		batch = clone(batch)
	} else {
		pref.MarkPipelineOwnedLogs(batch) // or the Collector may recycle it on return
	}
	// The records need not be from the request that ctx belongs to, and must not
	// go out under its tenant or credentials.
	return o.next.ConsumeLogs(client.NewContext(ctx, client.Info{}), batch)
}

// keep notes that the first batch, or the part of it that err names, was refused.
func (o *outbox) keep(err error) {
	if part, ok := errors.AsType[consumererror.Logs](err); ok && !isJoined(err) {
		o.batches[0] = clone(part.Data())
	}
	if !o.refused {
		o.logger.Warn("The next consumer refuses records; keeping them, and refusing input until it takes them", zap.Error(err))
	}
	o.refused = true
}

// isJoined reports whether err comes from several consumers. What one of them
// wants again is then not all that is missing.
func isJoined(err error) bool {
	var joined interface{ Unwrap() []error }
	return errors.As(err, &joined)
}

// discard empties o, and returns how many records it held.
func (o *outbox) discard() (records int) {
	for _, batch := range o.batches {
		records += batch.LogRecordCount()
	}
	o.batches = nil
	return records
}

func clone(batch plog.Logs) plog.Logs {
	c := plog.NewLogs()
	batch.CopyTo(c)
	return c
}
