"""Files in memory, for the tests of reading."""

import io

import fca_explore as fca


def file(content, name="data.csv"):
    opened = io.BytesIO(content.encode() if isinstance(content, str) else content)
    opened.name = name
    return opened


def read(content, name="data.csv", **options):
    return fca.read_context(file(content, name), **options)


def rows(ctx):
    return {name: set(ctx.intension(name)) for name in ctx.objects}


def told(ctx):
    return "\n".join(ctx.notes)
