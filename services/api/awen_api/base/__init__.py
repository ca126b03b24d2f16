"""What every other layer stands on: settings, logs, metrics, callers, limits and the notifier."""
