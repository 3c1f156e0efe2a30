"""One JSON object a line on standard error, with no secret and no source text in it."""

from __future__ import annotations

import logging
import re
import sys

import aiohttp
import gidgethub
import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from bot.git.fetch import FetchError, FetchTooLarge
from bot.github.api import Refused
from bot.service.children import LimitExceeded
from bot.service.in_child import ChildCrash, whereabouts
from rules_store.record import NewerFormatError
from rules_store.storage import StorageError

# Any other error's message may quote the code that it failed on.
_ERRORS_THAT_QUOTE_NO_CODE = (
    *(gidgethub.HTTPException, aiohttp.ClientConnectionError, Refused, FetchError, FetchTooLarge),
    *(StorageError, NewerFormatError, LimitExceeded, ChildCrash),
)
_SECRET = re.compile(
    r"gh[a-z]_[\w.-]{20,}"  # a token
    r"|eyJ[\w-]+\.[\w-]+\.[\w-]+"  # a JWT
    r"|-----BEGIN [^\"]*"
    r"|(?<=://)[^/@\s\"]+(?=@)"  # the password in a URL
)


def configure_logs(level: int) -> None:
    """`level` is for the service's own lines; libraries report only warnings and errors."""
    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _describe_error,
    ]
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=_render, foreign_pre_chain=common)
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(level)


def _describe_error(_: WrappedLogger, __: str, entry: EventDict) -> EventDict:
    given = entry.pop("exc_info", None)
    if given and (error := (given if isinstance(given, tuple) else sys.exc_info())[1]):
        entry["error"] = whereabouts(error)
        if isinstance(error, _ERRORS_THAT_QUOTE_NO_CODE):
            entry["cause"] = str(error)
    return entry


def _render(logger: WrappedLogger, method: str, entry: EventDict) -> str:
    line = structlog.processors.JSONRenderer()(logger, method, entry)
    return _SECRET.sub("[hidden]", str(line))
