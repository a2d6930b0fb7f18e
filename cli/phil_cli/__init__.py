"""The `phil` command: it parses, calls the library, and prints."""
