"""TIFF and camera RAW files."""

from forensics_app.intake.raster import read

__all__ = ["read"]
