# Reads the project's test data, and writes its records and spans to out/ as OTLP
# JSON. Run it from examples/collector.
receivers:
  file_log:
    include: [../../testdata/*.log]
    start_at: beginning
    preserve_leading_whitespaces: true # an indented line continues a record
    preserve_trailing_whitespaces: true

processors:
  kubelog:

connectors:
  kubelog:

exporters:
  file/logs:
    path: ${env:OUT:-out}/logs.json
    create_directory: true
  file/traces:
    path: ${env:OUT:-out}/traces.json
    create_directory: true

service:
  telemetry:
    metrics:
      level: none
  pipelines:
    logs:
      receivers: [file_log]
      processors: [kubelog]
      exporters: [file/logs, kubelog]
    traces:
      receivers: [kubelog]
      exporters: [file/traces]
