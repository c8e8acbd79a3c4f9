"""Why a test fails: its category, and what would fix it. docs/audit.md has the definitions."""
