"""The database, which is the only truth. All of Phil's SQL is in this package."""
