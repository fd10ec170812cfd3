"""Local and S3 paths, tables, and the record of what is done. `tables` and `ledger` bring in pyarrow."""

from chartloom.storage.location import Entry, Location
from chartloom.storage.paths import locate

__all__ = ["Entry", "Location", "locate"]
