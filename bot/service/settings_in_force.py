"""Which settings hold for a repository, also while its file has a mistake."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from pydantic import ValidationError

from bot.config.model import RepositorySettings
from bot.config.parsing import parse_settings
from bot.errors import UserError
from bot.service.job import JobContext
from rules_store.last_settings import LastSettingsStore

_ASKS_TO_FAIL = re.compile(rb"(?im)^[^#\w]*fail.check\W*(true|yes|on)\b")


@dataclass(frozen=True)
class InForce:
    settings: RepositorySettings
    mistake: str = ""  # in the file as it is now
    is_known: bool = True  # if not, nobody knows what is excluded, and no code may be touched


async def settings_in_force(context: JobContext, files: Mapping[str, bytes | None]) -> InForce:
    present = [content for content in files.values() if content is not None]
    try:
        settings = parse_settings(files)
    except UserError as mistake:
        if last_good := await last_good_settings(context):
            return InForce(last_good, str(mistake))
        guess = RepositorySettings(fail_check=any(map(_ASKS_TO_FAIL.search, present)))
        return InForce(guess, str(mistake), is_known=False)
    # The defaults are no stand-in for a first file, which may be there to exclude something.
    values = settings.model_dump(mode="json", exclude_defaults=True) if present else None
    await LastSettingsStore(context.storage, context.repository_key).set(values)
    return InForce(settings)


async def last_good_settings(context: JobContext) -> RepositorySettings | None:
    values = await LastSettingsStore(context.storage, context.repository_key).get()
    with suppress(ValidationError):  # there are none, or they name a catalog entry that is gone
        return RepositorySettings.model_validate(values)
    return None
