"""Benchmarks. Run each as `python -m tests.benchmarks.NAME`; docs/benchmarks.md has the methods and figures."""
