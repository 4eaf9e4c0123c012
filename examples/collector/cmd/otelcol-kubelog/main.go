// Otelcol-kubelog is a small OpenTelemetry Collector with the kubelog processor
// and connector. It reads files and OTLP, and writes files and OTLP over HTTP.
//
//	otelcol-kubelog --config FILE
package main

import (
	"errors"
	"log"
	"os"
	_ "time/tzdata" // for the timezone setting, in an image without zone files

	"github.com/open-telemetry/opentelemetry-collector-contrib/exporter/fileexporter"
	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/open-telemetry/opentelemetry-collector-contrib/receiver/filelogreceiver"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
	"go.opentelemetry.io/collector/confmap/provider/yamlprovider"
	"go.opentelemetry.io/collector/exporter/otlphttpexporter"
	"go.opentelemetry.io/collector/featuregate"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"

	"github.com/kubelog/kubelog/examples/collector/kubelogconnector"
	"github.com/kubelog/kubelog/examples/collector/kubelogprocessor"
)

func main() {
	// Without this gate the file-log receiver sends from two goroutines, which can
	// swap a file's batches, and saves its place before the lines are sent.
	if err := featuregate.GlobalRegistry().Set("stanza.synchronousLogEmitter", true); err != nil {
		log.Fatal(err)
	}
	cmd := otelcol.NewCommand(otelcol.CollectorSettings{
		BuildInfo: component.BuildInfo{Command: "otelcol-kubelog", Description: "OpenTelemetry Collector with kubelog", Version: "devel"},
		Factories: factories,
		ConfigProviderSettings: otelcol.ConfigProviderSettings{ResolverSettings: confmap.ResolverSettings{
			ProviderFactories: []confmap.ProviderFactory{fileprovider.NewFactory(), envprovider.NewFactory(), yamlprovider.NewFactory()},
			DefaultScheme:     "env",
		}},
	})
	if cmd.Execute() != nil { // which has printed the error
		os.Exit(1)
	}
}

func factories() (otelcol.Factories, error) {
	f := otelcol.Factories{Telemetry: otelconftelemetry.NewFactory()}
	var errs [5]error
	f.Receivers, errs[0] = otelcol.MakeFactoryMap(filelogreceiver.NewFactory(), otlpreceiver.NewFactory())
	f.Processors, errs[1] = otelcol.MakeFactoryMap(kubelogprocessor.NewFactory())
	f.Connectors, errs[2] = otelcol.MakeFactoryMap(kubelogconnector.NewFactory())
	f.Exporters, errs[3] = otelcol.MakeFactoryMap(fileexporter.NewFactory(), otlphttpexporter.NewFactory())
	f.Extensions, errs[4] = otelcol.MakeFactoryMap(filestorage.NewFactory())
	return f, errors.Join(errs[:]...)
}
