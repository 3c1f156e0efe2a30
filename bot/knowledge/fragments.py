"""Makes statements of the lines on a mined page, which are cut out of a Python file anywhere.

        ckpt_dir=train_dir,
        metrics=List(train_metrics))        unseen_(ckpt_dir=train_dir, metrics=List(train_metrics))
    if policy:                         ->   if policy: pass
        save(path,                          save(path,)

Each stands alone, so it does not matter whether the page has kept its indentation.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

UNSEEN = "unseen_"  # stands for code that is outside the page
_TOKEN = re.compile(
    r"""
    (?P<comment>\#[^\n]*) | (?P<continuation>\\\n)
    | \"\"\".*?\"\"\" | '''.*?''' | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | [^\#\\"'()\[\]{}\n]+ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {")": f"{UNSEEN}(", "]": "[", "}": "{"}
_LEAD_INS = {"elif": "if 0: pass\n", "else": "if 0: pass\n"}
_LEAD_INS |= dict.fromkeys(("except", "finally"), "try: pass\n")


@dataclass(frozen=True)
class Statement:
    text: str
    indent: int

    @property
    def squeezed(self) -> str:
        return squeezed(self.text)

    @property
    def opens_block(self) -> bool:
        return self.text.endswith(":") or self.text.startswith("@")

    @property
    def code(self) -> str:
        if self.text.startswith("@"):
            return f"{self.text}\ndef {UNSEEN}(): pass"
        if self.text.endswith(","):
            return f"{UNSEEN}({self.text})"
        if not self.opens_block:
            return self.text
        keyword = re.split(r"\W", self.text)[0]
        ending = "\nfinally: pass" if keyword == "try" else ""
        return f"{_LEAD_INS.get(keyword, '')}{self.text} pass{ending}"


def squeezed(code: str) -> str:
    return "".join(code.split()).replace("'", '"')


def statements_in(lines: str) -> list[Statement]:
    found: list[str] = []
    current, closers = "", list[str]()
    for match in _TOKEN.finditer(lines):
        token = match[0]
        if token == "\n" and not closers:
            found.append(current)
            current = ""
        elif token == "\n" or match["continuation"]:
            current = current.rstrip() + "\n"
        elif not match["comment"]:
            if token in _CLOSERS:
                closers.append(_CLOSERS[token])
            elif token in _OPENERS and closers:
                closers.pop()
            elif token in _OPENERS:  # everything so far was inside this bracket
                current = _OPENERS[token] + "\n".join([*found, current]).strip()
                found = []
            current += token
    found.append(current.rstrip() + "".join(reversed(closers)))
    return [
        Statement(_on_one_line(each.strip()), len(each) - len(each.lstrip()))
        for each in found
        if each.strip()
    ]


def _on_one_line(code: str) -> str:
    if '"""' in code or "'''" in code:
        return code
    return re.sub(r"\n\s*", " ", re.sub(r"(?<=[(\[{])\n\s*|\n\s*(?=[)\]}.])", "", code))
