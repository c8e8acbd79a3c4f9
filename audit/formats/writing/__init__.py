"""Writers of other tools' files, one a file. Each gives the same bytes for the same data."""
