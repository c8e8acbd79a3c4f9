"""Readers and writers of files. Every reader returns `Contents`; `detect.read` picks the reader."""
