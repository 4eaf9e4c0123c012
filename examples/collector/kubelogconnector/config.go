package kubelogconnector

import (
	"fmt"
	"time"
)

// Config holds the settings of the connector.
type Config struct {
	_ struct{}

	// MinDuration leaves out the traces and the audited requests that took less. The default keeps all.
	MinDuration time.Duration `mapstructure:"min_duration"`
}

// Validate names the setting that makes no sense.
func (c *Config) Validate() error {
	if c.MinDuration < 0 {
		return fmt.Errorf("min_duration is %v, and must not be negative", c.MinDuration)
	}
	return nil
}
