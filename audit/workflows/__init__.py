"""What users do, one function each, shared by the pages and the command line. Workflows own the transactions."""
