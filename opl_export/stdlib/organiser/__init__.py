"""What apps of format 2 import from `s3a` to keep lists of records, in exportable Python."""
