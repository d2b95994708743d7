"""Tables larger than memory: their sources, the passes over them, and Dask."""
