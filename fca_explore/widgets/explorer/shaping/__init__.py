"""How the Data tab turns a file or table into a context, and the two pages that show it."""
