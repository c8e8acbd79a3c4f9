"""Changing values in a JSON or YAML file while every other byte stays."""
