"""A whole file to its charts, and charts to tables, exports and the review page."""
