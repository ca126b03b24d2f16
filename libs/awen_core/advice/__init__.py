"""Answers to the questions that come up at the table, from exact odds and real sheets."""
