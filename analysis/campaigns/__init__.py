"""Evaluation campaigns, with one module for each stage."""
