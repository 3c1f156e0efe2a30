"""Pages in the two forms of the miner's output."""

from textwrap import dedent

COMMIT = "c0ffee" * 6 + "abcd"


def _instances(commit, count):
    for number in range(count):
        yield {
            "Project Name": "acme/shop",
            "Commit Name": commit,
            "Time": "2020-03-04",
            "Author": "dev@example.com",
            "File Name": f"shop/part{number}.py",
            "Class Name": "",
            "Method Name": "total",
        }.items()


def _heading(commit):
    return f"{commit},shop/part0.py,,total,#Any#Any#,41"


def text_page(before, after, frequency=2, commit=COMMIT):
    instances = ("\n".join(f"{k}: {v}" for k, v in each) for each in _instances(commit, 2))
    parts = [
        *(_heading(commit), "Before Change", before, "After Change", f"{after}\nItalian Trulli"),
        *("In pattern: SUPERPATTERN", f"Frequency: {frequency}", "Non-data size: 7", "Instances"),
    ]
    return "\n\n".join([*parts, *instances]).encode()


def _escaped(code):
    """«These marks» go around the pattern's own code."""
    code = dedent(code).replace("<", "&lt;").replace(">", "&gt;")
    code = code.replace("'", "&quot").replace("#", "&#47&#47")
    return code.replace("«", '<a id="change">').replace("»", "</a>")


def html_page(before, after):
    sides = "".join(
        f"<h3>{title} Change</h3><pre><code class='java'>\n{_escaped(code)}</code></pre>"
        for title, code in (("Before", before), ("After", after))
    )
    lines = ["In pattern: SUPERPATTERN", "Frequency: 2", "Non-data size: 7"]
    lines += [f" {label}: {value}" for each in _instances(COMMIT, 2) for label, value in each]
    figures = "".join(f"<div id='x'>{line}</div><BR>" for line in lines)
    return f'<html><h3>{_heading(COMMIT)}\n</h3>{sides}<img alt="Italian Trulli">{figures}'.encode()
