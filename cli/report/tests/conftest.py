from report_runs import edited, runs  # noqa: F401
