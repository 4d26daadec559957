"""Running an evaluation, a module for each stage."""
