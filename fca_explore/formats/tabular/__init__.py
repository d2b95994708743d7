"""From cells to a context, in steps that each record what they decided.

1. ``grid``: the cells of a CSV file or a worksheet, as text.
2. ``header``: the rows that are titles, names and units.
3. ``kind``: cross table, table, pairs or baskets; ``order_lines`` gathers each object's lines.
4. ``column_types``: numbers, dates, marks, lists or words, and what is missing.
5. ``shaping``: weights, survey questions, and scales.

``sheet`` takes a grid through them. ``frames`` takes a DataFrame or Parquet file from step 3 on.
"""
