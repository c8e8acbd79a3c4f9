"""One file for each page. A page asks a workflow and draws the result."""
