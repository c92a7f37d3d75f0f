"""Rules that read the slots of an intent out of a phrase, or find that it does not hold them."""
