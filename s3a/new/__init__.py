"""What `s3a new` writes."""
