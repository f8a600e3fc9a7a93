"""The case file: tables, migrations and the custody log."""
