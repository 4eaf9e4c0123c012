// Package kubelogconnector is an OpenTelemetry Collector connector that turns the
// traces which Kubernetes and etcd log for slow operations into spans.
//
// It reads the records of the kubelog processor, which can run in the same
// Collector or in an earlier one. The README of this module describes the spans.
package kubelogconnector

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"
)

// NewFactory returns the factory of the kubelog connector.
func NewFactory() connector.Factory {
	return connector.NewFactory(
		component.MustNewType("kubelog"),
		func() component.Config { return new(Config) },
		connector.WithLogsToTraces(createLogsToTraces, component.StabilityLevelAlpha),
	)
}

func createLogsToTraces(_ context.Context, set connector.Settings, cfg component.Config, next consumer.Traces) (connector.Logs, error) {
	return &logsToTraces{cfg: cfg.(*Config), logger: set.Logger, next: next}, nil
}
