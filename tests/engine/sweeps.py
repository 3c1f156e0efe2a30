"""Pull requests that make one change in three files, and leave a fourth alone."""

from dataclasses import dataclass, field

from tests.repos import as_bytes, fixed

VALUES = ("price", "weight", "rows[0]")


@dataclass(frozen=True)
class Sweep:
    """In `before` and `after`, `%` stands for a value that differs from file to file."""

    before: str
    after: str
    imports: str = ""
    new_imports: str | None = None
    suffix: str = ".py"
    files: dict = field(default_factory=dict)

    def _edited(self, body, imports):
        for number, value in enumerate(VALUES):
            lines = "".join(f"    {line}\n" for line in body.replace("%", value).split("\n"))
            heading = f"step{number}(price, weight, rows)"
            code = (
                f"def {heading}:\n{lines}"
                if self.suffix == ".py"
                else f"function {heading} {{\n{lines}}}\n"
            )
            yield f"shop/step{number}{self.suffix}", f"{imports}\n\n{code}"

    def leaving(self, pull, code, path=None):
        new_imports = self.imports if self.new_imports is None else self.new_imports
        left = {path or f"shop/left{self.suffix}": code}
        base = {**dict(self._edited(self.before, self.imports)), **self.files, **left}
        return pull(base, dict(self._edited(self.after, new_imports)))

    def fix_of(self, pull, code, path=None):
        """The fourth file with its fixes."""
        review = self.leaving(pull, code, path).review()
        assert review.findings, "nothing was found"
        assert len(review.fixed_files) == 1, [finding.reason for finding in review.findings]
        return next(iter(fixed(review).values()))


def text(code):
    return as_bytes(code).decode()


RENAME = Sweep("return units.convert(%)", "return units.to_metric(%)", "import units")
POWER = Sweep("return maths.square(%)", "return % ** 2", "import maths", "")
SCRIPT_RENAME = Sweep(
    "return units.convert(%);",
    "return units.toMetric(%);",
    "import units from 'units';",
    suffix=".js",
)
