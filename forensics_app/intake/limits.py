"""What a file may ask of the machine. Each limit lies well above real work."""

MAX_FILE_BYTES = 2 * 1024**3
MAX_PIXELS = 300_000_000
MAX_SIDE = 100_000
MAX_ANIMATION_PIXELS = 5_000_000_000  # in the frames that must be decoded to reach the chosen one
MAX_JPEG_SCANS = 500  # each is a pass over the whole picture; real files have a dozen
MAX_PAGES = 10_000
MAX_TEXT_CHARACTERS = 30_000_000
MAX_MARKUP_BYTES = 128 * 1024**2  # of a text file, or of the parts read from one archive
MAX_MARKUP_TAGS = 3_000_000  # in one part; a parsed tree costs some 300 bytes for each
MAX_ARCHIVE_MEMBERS = 20_000
MAX_PARTS = 100_000  # pages, frames, pictures and texts in one file, with all that it packs
MAX_CONTAINER_DEPTH = 10
MAX_UNPACKED_BYTES = 16 * 1024**3
FREE_UNPACKED_BYTES = 256 * 1024**2  # beyond this, a file may unpack to only so many times its size
MAX_UNPACKED_RATIO = 200
MAX_NESTING = 200
MAX_HTML_NESTING = 2_000  # old pages never close their tags
MAX_SHEET_ROWS = 100_000
MAX_SHEET_CELLS = 1_500_000

# For the renderers and outside programs, whose needs cannot be told from a header.
MAX_RENDER_BYTES = 1536 * 1024**2
MAX_SECONDS_PER_PAGE = 60
MAX_OCR_SECONDS_PER_PAGE = 300
