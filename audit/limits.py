"""What Regrade refuses as too large. docs/limits.md states the same figures."""

MIB = 1 << 20

FILE_BYTES = 4096 * MIB
JSON_ARRAY_BYTES = 1024 * MIB  # read whole
YAML_BYTES = 32 * MIB  # its parser is a hundred times slower than JSON's
YAML_ALIASED_VALUES = 1_000_000
UNPACKED_RATIO = 200
UNPACKED_AT_ANY_RATIO = 64 * MIB
ARCHIVE_MEMBERS = 1000
WORKBOOK_CELLS = 10_000_000
CELL_CHARACTERS = 64 * MIB
NESTING = 32
ID_CHARACTERS = 600  # at four bytes each, still within a PostgreSQL index entry
NAME_CHARACTERS = 100
NOTE_CHARACTERS = 20_000
CHECKED_CHARACTERS = 50_000  # checking takes time in proportion to claims times context
CUTOFF = 100_000
CUTOFFS = 20
OPERATIONS = 500
REQUEST_BYTES = 8 * MIB
SAMPLE_QUERIES = 5000
QUEUE_PAIRS = 10_000
IMPORTED_SCORES = 100
EVIDENCE_GROUPS = 30  # the bits of a database's integer
