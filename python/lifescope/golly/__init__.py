"""Runs a Python script that was written for Golly, without a window: `python -m lifescope.golly SCRIPT`.

The script's `golly` module is made of the commands in this package, which behave as Golly's help describes them.
"""
