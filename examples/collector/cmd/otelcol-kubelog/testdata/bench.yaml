# What both sides of the benchmark share.
receivers:
  file_log:
    include: ["${env:INPUT}"]
    start_at: beginning
    poll_interval: 10ms
    include_file_path: true
    include_file_name: false
    preserve_leading_whitespaces: true
    preserve_trailing_whitespaces: true

exporters:
  otlp_http:
    endpoint: ${env:SINK}
    compression: ${env:COMPRESSION}
    timeout: 2m
    sending_queue:
      block_on_overflow: true

service:
  telemetry:
    metrics:
      level: none
  pipelines:
    logs:
      receivers: [file_log]
      exporters: [otlp_http]
