"""The version, which the build and the installers read too."""

__version__ = "1.0.0"
