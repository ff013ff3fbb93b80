"""Finds what a green dbt pipeline hides."""
