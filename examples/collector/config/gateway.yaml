# Takes the agents' records, and makes spans of the traces among them. Replace the
# file exporters with those of your backends.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:LISTEN:-127.0.0.1:4318}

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
      receivers: [otlp]
      exporters: [file/logs, kubelog]
    traces:
      receivers: [kubelog]
      exporters: [file/traces]
