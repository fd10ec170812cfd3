"""Files to pages, pictures and stored charts."""
