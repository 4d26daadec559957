"""Learn what a scheme adds to its kind, as a layer over any model that finds labels or marks."""
