"""Shows a load test: live, as a summary, and as a page."""
