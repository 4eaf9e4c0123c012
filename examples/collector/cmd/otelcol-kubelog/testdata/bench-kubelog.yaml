processors:
  kubelog:

service:
  pipelines:
    logs:
      processors: [kubelog]
