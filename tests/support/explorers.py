"""Working an explorer without a browser."""


def tab(ex, name):
    if ex._side.open != name:
        ex._side.strip.act("tab", name)
    return ex._side.tabs[name]


def upload(data_tab, name, content):
    """Send a file as the browser does, here in two pieces."""
    data_tab.upload.act("begin", "ticket", name, len(content))
    for piece in content[:3], content[3:]:
        message = {"action": "piece", "values": ["ticket"]}
        data_tab.upload._handle_custom_msg(message, [memoryview(piece)])


def afresh(ctx, ex):
    selected = ctx.select(ex.where or None, having=ex.having)
    return selected.project(ex.attributes).lattice(ex.minsupp)


def rebuilt(ex, **variables):
    *lines, last = ex.code.splitlines()
    exec("\n".join(lines), variables)
    return eval(last, variables)
