"""A vectorised path for large files. It knows no format: it learns each kind of line from the plain reader."""
