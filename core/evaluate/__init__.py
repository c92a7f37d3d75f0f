"""The two papers' evaluations, run on stored data through the rankers that users get."""
