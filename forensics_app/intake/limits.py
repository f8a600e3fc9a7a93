"""What a file may ask of the machine. Each limit lies well above real work."""

MAX_FILE_BYTES = 2 * 1024**3
MAX_PIXELS = 300_000_000
MAX_PAGES = 10_000
MAX_TEXT_CHARACTERS = 30_000_000
MAX_MARKUP_BYTES = 128 * 1024**2  # of a text file, or of the parts read from one archive
MAX_MARKUP_TAGS = 3_000_000  # in one part; a parsed tree costs some 300 bytes for each
MAX_ARCHIVE_MEMBERS = 20_000
MAX_NESTING = 200
MAX_SHEET_ROWS = 200_000
MAX_SHEET_COLUMNS = 256
MAX_SHEET_CELLS = 5_000_000

# For the renderers and outside programs, whose needs cannot be told from a header.
MAX_RENDER_BYTES = 1536 * 1024**2
MAX_SECONDS_PER_PAGE = 60
MAX_OCR_SECONDS_PER_PAGE = 300
