"""The rankers. Every score is a sum of named contributions."""
