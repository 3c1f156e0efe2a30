"""Bounds on a review, each well above real use. Past one, the review says that it is partial."""

FILE_BYTES = 1_000_000
FILE_NODES = 300_000  # a file of written code has about a quarter as many as it has bytes
CHANGED_FILES = 3_000  # as many as GitHub itself lists
PATTERNS = 400
PLACES_PER_PATTERN = 5_000

# A single edit is looked for in this much of the code nearest to it. No review mentions this one.
BYTES_SEARCHED_FOR_COPIES = 2_000_000
BYTES_SEARCHED_FOR_PASSAGES = 4_000_000  # likewise, of text of any kind
