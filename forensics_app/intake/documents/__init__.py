"""Formats that hold a text in markup."""
