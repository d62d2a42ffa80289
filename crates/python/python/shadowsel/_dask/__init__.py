"""Runs trials on a Dask cluster. Importing this module and `arguments` needs no Dask."""
