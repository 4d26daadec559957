"""Times every page, API call, command and job. docs/results/speed.md has the method."""
