package kubelogprocessor

import (
	"errors"
	"fmt"
	"time"

	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

// Config holds the settings of the processor.
type Config struct {
	_ struct{}

	// FlushInterval is how often quiet streams are looked at. A record that could
	// get another line is sent between one and two intervals after its last.
	FlushInterval time.Duration `mapstructure:"flush_interval"`

	// StreamAttributes are the attributes of a record that, with its resource and
	// its scope, name its stream. Lines are joined only within a stream.
	StreamAttributes []string `mapstructure:"stream_attributes"`

	// Year and Timezone are for records that have none, and no envelope or
	// timestamp to take one from. Timezone is an IANA name or ±HH:MM.
	Year     int    `mapstructure:"year"`
	Timezone string `mapstructure:"timezone"`

	// KeepOriginal adds each record's text as log.record.original.
	KeepOriginal bool `mapstructure:"keep_original"`

	// KeepSecrets turns redaction off.
	KeepSecrets bool `mapstructure:"keep_secrets"`

	// MaxRecordBytes is how much one stream may hold before its records are sent
	// as they are.
	MaxRecordBytes int `mapstructure:"max_record_bytes"`

	// MaxStateBytes is how much all streams may hold before the least recently
	// used is flushed and forgotten.
	MaxStateBytes int `mapstructure:"max_state_bytes"`
}

func defaultConfig() *Config {
	return &Config{
		FlushInterval:    time.Second,
		StreamAttributes: []string{attr.FilePath, attr.FileName, attr.IOStream},
		MaxRecordBytes:   2 << 20,
		MaxStateBytes:    64 << 20,
	}
}

// Validate names each setting that makes no sense.
func (c *Config) Validate() error {
	_, err := c.location()
	errs := []error{err}
	if c.FlushInterval <= 0 {
		errs = append(errs, fmt.Errorf("flush_interval is %v, and must be positive", c.FlushInterval))
	}
	if c.Year != 0 && (c.Year < 1970 || c.Year > 2261) {
		errs = append(errs, fmt.Errorf("year is %d, and must be from 1970 to 2261", c.Year))
	}
	if c.MaxRecordBytes < 1<<10 || c.MaxRecordBytes > 256<<20 {
		errs = append(errs, fmt.Errorf("max_record_bytes is %d, and must be from 1 KiB to 256 MiB", c.MaxRecordBytes))
	} else if least := textCost*c.MaxRecordBytes + streamCost; c.MaxStateBytes < least {
		errs = append(errs, fmt.Errorf("max_state_bytes is %d, and must be at least %d to hold one stream with max_record_bytes", c.MaxStateBytes, least))
	}
	return errors.Join(errs...)
}

// location returns nil if the zone is to be inferred.
func (c *Config) location() (*time.Location, error) {
	if c.Timezone == "" {
		return nil, nil
	}
	if t, err := time.Parse("-07:00", c.Timezone); err == nil {
		_, east := t.Zone()
		return time.FixedZone(c.Timezone, east), nil
	}
	loc, err := time.LoadLocation(c.Timezone)
	if err != nil {
		return nil, fmt.Errorf("timezone must be an IANA name or ±HH:MM: %w", err)
	}
	return loc, nil
}
