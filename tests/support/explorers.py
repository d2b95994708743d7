"""Working an explorer without a browser."""


def tab(ex, name):
    if ex._side.open != name:
        ex._side.strip.act("tab", name)
    return ex._side.tabs[name]


def upload(data_tab, name, content):
    file = {"name": name, "content": content, "type": "", "size": len(content), "last_modified": 0}
    data_tab.upload.set_state({"value": [file]})


def afresh(ctx, ex):
    selected = ctx.select(ex.where or None, having=ex.having)
    return selected.project(ex.attributes).lattice(ex.minsupp)


def rebuilt(ex, **variables):
    *lines, last = ex.code.splitlines()
    exec("\n".join(lines), variables)
    return eval(last, variables)
