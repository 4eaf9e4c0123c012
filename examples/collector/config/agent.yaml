# Runs on every node. It parses the logs of the node's pods and sends them to GATEWAY.
extensions:
  file_storage:
    directory: ${env:STATE_DIR:-/var/lib/otelcol-kubelog}

receivers:
  file_log:
    include: ["${env:PODS_DIR:-/var/log/pods}/*/*/*.log"]
    exclude: ["${env:PODS_DIR:-/var/log/pods}/*/otelcol-kubelog/*.log"]
    start_at: beginning
    storage: file_storage
    include_file_path: true # names the stream, and the pod
    include_file_name: false
    preserve_trailing_whitespaces: true # the runtime may split a line at a space
    retry_on_failure: # without this, a batch that is refused is dropped
      enabled: true
      max_elapsed_time: 0s
    resource:
      k8s.node.name: ${env:NODE_NAME}

processors:
  kubelog:

exporters:
  otlp_http:
    endpoint: ${env:GATEWAY}
    sending_queue: # on disk, so that it outlasts a restart
      storage: file_storage
    retry_on_failure:
      max_elapsed_time: 0s

service:
  extensions: [file_storage]
  telemetry:
    metrics:
      level: none
  pipelines:
    logs:
      receivers: [file_log]
      processors: [kubelog]
      exporters: [otlp_http]
