"""People to meet: RelExplorer (Tsai and Brusilovsky, 2017) and the default that improves on it."""
