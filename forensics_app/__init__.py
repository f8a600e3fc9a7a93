"""CC:DAE Forensics."""

__version__ = "0.1.0"
