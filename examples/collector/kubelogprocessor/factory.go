// Package kubelogprocessor is an OpenTelemetry Collector processor that joins the
// lines of Kubernetes control-plane logs into records and parses them.
//
// The README of this module has its settings, its attributes and what it
// promises about delivery.
package kubelogprocessor

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"
)

// NewFactory returns the factory of the kubelog processor.
func NewFactory() processor.Factory {
	return processor.NewFactory(
		component.MustNewType("kubelog"),
		func() component.Config { return defaultConfig() },
		processor.WithLogs(createLogs, component.StabilityLevelAlpha),
	)
}

func createLogs(_ context.Context, set processor.Settings, cfg component.Config, next consumer.Logs) (processor.Logs, error) {
	return newProcessor(cfg.(*Config), set.Logger, next)
}
