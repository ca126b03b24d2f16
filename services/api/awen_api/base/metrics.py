"""What Prometheus can scrape."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Histogram(
    "awen_request_seconds",
    "Time to the start of a reply.",
    ["area", "status"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5),
)
JOB_TIMES = Histogram(
    "awen_job_seconds",
    "Time from accepting a job to its end, for jobs that this process saw end.",
    ["kind", "status"],
    buckets=(0.1, 0.5, 2.5, 10, 60, 300, 1800),
)
UNFINISHED_JOBS = Gauge("awen_jobs_unfinished", "Jobs queued or running, in all processes.")
QUEUE_DEPTH = Gauge("awen_queue_depth", "Parts of jobs that are not yet done, in all processes.")
WEBHOOK_ATTEMPTS = Counter(
    "awen_webhook_attempts", "Attempts by this process to deliver to a webhook.", ["outcome"]
)
SUBSCRIBERS = Gauge("awen_subscribers", "Subscriptions to campaigns' changes in this process.")
