# The usual set-up for klog. It gives the time, severity, caller, thread and
# message, and does not read fields, traces or typed records.
receivers:
  file_log:
    operators:
      - type: ${env:ENVELOPE} # container, or noop for a bare file
      - type: recombine
        combine_field: body
        is_first_entry: body matches "^[IWEF]\\d{4} "
      - type: regex_parser
        regex: '(?s)^(?P<level>[IWEF])(?P<time>\d{4} \d\d:\d\d:\d\d\.\d{6}) +(?P<thread>\d+) (?P<file>[^:]+):(?P<line>\d+)\] (?P<msg>.*)'
        timestamp:
          parse_from: attributes.time
          layout_type: gotime
          layout: "0102 15:04:05.000000"
        severity:
          parse_from: attributes.level
          mapping: {info: I, warn: W, error: E, fatal: F}
      - type: move
        from: attributes.msg
        to: body
