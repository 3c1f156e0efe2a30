"""Which file of a tree a written path, link or dotted module leads to."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.engine.detectors.dead_name.spellings import is_compound
from bot.engine.syntax.memo import remembered
from bot.engine.syntax.paths import is_document, is_program
from bot.engine.syntax.project import Project

_PAGES = (".md", ".rst", ".mdx", "/index.md", "/index.rst", "/README.md")
_MODULES = (".py", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".yml", ".yaml")
_REPOSITORY = re.compile(rb"(?:github|gitlab)\.com[/:]([\w-]+/[\w-]+(?:\.(?!git\b)\w+)?)")
_ON_A_BRANCH = re.compile(
    r"//[\w.]*git(?:hub|lab)\w*\.com/([^/]+/[^/]+)/(?:(?:-/)?(?:blob|tree|raw|edit)/)?"
    r"(?:main|master|HEAD|dev|develop|trunk)/(.+)"
)
_ON_A_SITE = re.compile(r"//([^/]+)/(?:(?:en|page)/)?(?:(?:latest|stable|master|main)/)?(.+)")
_DOCS_FOLDER = re.compile(r"(.*/)?(docs?|content)/(source/|src/)?")


@remembered
def own_repository(project: Project) -> str:
    """The `owner/name` that the files at the top link to most."""
    counts: Counter[bytes] = Counter()
    for path in project.snapshot.paths():
        if "/" in path:
            break
        if is_document(path) or path.endswith((".toml", "package.json", ".cfg", ".py", ".mod")):
            counts.update(_REPOSITORY.findall(project.content_of(path).lower()))
    return max(counts, key=counts.__getitem__, default=b"").decode()


def target_of(written: str, origin: str, project: Project) -> str | None:
    """The file or folder, if the tree has it. `origin` is the file in which it is written."""
    snapshot = project.snapshot
    for path in _readings(written, origin, project):
        if snapshot.is_file(path) or snapshot.is_folder(path):
            return path
    return None


def _readings(written: str, origin: str, project: Project) -> Iterator[str]:
    if written.startswith("//"):
        yield from _readings_of_address(written, project)
        return
    folder, is_relative = posixpath.dirname(origin), written.startswith(("./", "../"))
    is_page = is_document(origin)
    # A site serves `a/b.md` as the folder `a/b/`, from which its links may start.
    starts = [folder, *_above(folder), *([posixpath.splitext(origin)[0]] if is_page else [])]
    for start in starts:
        path = posixpath.normpath(posixpath.join(start, written.lstrip("/")))
        yield path
        if is_page:
            yield from (path.removesuffix(".html") + suffix for suffix in _PAGES)
        if is_relative:
            yield from (path + suffix for suffix in _MODULES)
            yield from (path.removesuffix(".js") + suffix for suffix in (".ts", ".tsx"))
    if written.startswith("/") and not is_page:
        return  # it may be the end of a path that a program puts together
    if "/" in written.strip("/") and not is_relative:
        yield from _ending_in(written.strip("/"), project)
    elif is_compound(posixpath.splitext(name := written.removeprefix("./"))[0]):
        suffixes = ("", *_MODULES) if is_relative and not is_program(origin) else ("",)
        if not (is_page and is_relative) and "/" not in name:
            yield from (path for each in suffixes for path in _ending_in(name + each, project))


def _above(folder: str) -> Iterator[str]:
    while folder:
        yield (folder := posixpath.dirname(folder))


def _readings_of_address(address: str, project: Project) -> Iterator[str]:
    own = own_repository(project)
    if found := _ON_A_BRANCH.match(address):
        yield from [found[2].rstrip("/")] if found[1].lower() == own else ()
    elif (found := _ON_A_SITE.match(address)) and own.partition("/")[2] in found[1].split("."):
        page = found[2].rstrip("/").removesuffix(".html")
        suffixes = _PAGES[:3] if found[2].endswith(".html") else _PAGES
        for path in (p for suffix in suffixes for p in _ending_in(page + suffix, project)):
            if _DOCS_FOLDER.fullmatch(path[: path.rindex(page)]):
                yield path


def module_at(dotted: str, project: Project) -> str | None:
    stem = dotted.replace(".", "/")
    endings = (stem + suffix for suffix in (".py", "/__init__.py", ".java", ".kt"))
    return next((path for each in endings for path in _ending_in(each, project)), None)


def _ending_in(ending: str, project: Project) -> list[str]:
    named = _by_name(project).get(posixpath.basename(ending), [])
    return [path for path in named if f"/{path}".endswith(f"/{ending}")]


def has_file_named(name: str, project: Project) -> bool:
    return name in _by_name(project)


@remembered
def _by_name(project: Project) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in project.snapshot.paths():
        found[posixpath.basename(path)].append(path)
    return found


def rewritten_module(dotted: str, old: str, new: str, project: Project) -> str:
    """How the module is written once its file has moved; empty if that cannot be told."""
    before, after = (re.sub(r"(/__init__)?\.\w+$", "", p).replace("/", ".") for p in (old, new))
    root = before.removesuffix(dotted)
    fix = after.removeprefix(root)
    return fix if after.startswith(root) and module_at(fix, project) == new else ""


def rewritten_path(written: str, old: str, new: str, origin: str, project: Project) -> str:
    """The new path, written as the old one was. Only what is shown to lead there is given."""
    (old_stem, old_suffix), (new_stem, new_suffix) = map(posixpath.splitext, (old, new))
    stem, suffix = posixpath.splitext(written) if old_suffix else (written, "")
    suffix = new_suffix if suffix == old_suffix else suffix
    shared = posixpath.commonpath([posixpath.dirname(old), posixpath.dirname(new)])
    old_end, new_end = (each[len(shared) :].lstrip("/") for each in (old_stem, new_stem))
    ways = [stem.removesuffix(old_end) + new_end] if stem.endswith(old_end) else []
    if (is_document(origin) and not written.startswith("/")) or written.startswith(("./", "../")):
        relative = path_from(origin, new_stem)
        ways.append(f"./{relative}" if written[0] == "." and relative[0] != "." else relative)
    return next((w + suffix for w in ways if target_of(w + suffix, origin, project) == new), "")


def path_from(origin: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(origin)}")
