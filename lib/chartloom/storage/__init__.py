"""Local and S3 paths, tables, and the record of what is done."""
