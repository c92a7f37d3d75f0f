"""Careers, after LinkedVis: similar people, and the roles and companies they point to."""
