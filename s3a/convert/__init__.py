"""`s3a convert`: between the files of a Psion and those of other computers."""
