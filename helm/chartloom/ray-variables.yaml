# Set on every Ray node; `env` overrides them.
RAY_USAGE_STATS_ENABLED: "0"
# Ray posts one report even when statistics are off, unless this is no address.
RAY_USAGE_STATS_REPORT_URL: none
# Batches up to this size pass through the head, so a lost worker takes none with it and the models stay loaded.
RAY_max_direct_call_object_size: "8000000"
# After `ray job stop`, the time to save what is finished.
RAY_JOB_STOP_WAIT_TIME_S: "60"
# The token lets its holder run code, so Prometheus does not get it. The NetworkPolicy guards the metrics port.
RAY_AUTH_SKIP_METRICS: "1"
