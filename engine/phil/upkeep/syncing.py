"""Removes the documents that the files and folders just read no longer hold."""

import logging
from collections.abc import Iterable
from pathlib import PurePath

from phil.errors import InputError
from phil.readers.paths import Documents, Survey
from phil.store.sources import Run, ids_in, runs_of
from phil.upkeep.writing import Write

_log = logging.getLogger("phil")


def survey_of(documents: Iterable[object]) -> Survey:
    if not isinstance(documents, Documents):
        raise InputError("to sync, give just what `phil.read_documents(paths)` returns")
    return documents.survey


def remove_stale(write: Write, survey: Survey) -> int:
    """Return how many were removed. What could not be read keeps its documents."""
    if not survey.is_whole:
        raise InputError("these files were not read to their end; call `read_documents` again")
    if not survey.roots:
        raise InputError("only files and folders can be synced; name one, or leave out --sync")
    runs: list[Run] = []
    spared: dict[str, list[Run]] = {}
    for run in runs_of(write.ledger):
        places = {run.path, *map(str, PurePath(run.path).parents)}
        if bare := places & survey.bare:
            raise InputError(
                f"{min(bare)} is empty, as the place of an unmounted drive is, so nothing was "
                "changed; if you emptied it, put any file in it, such as .keep, and sync again"
            )
        is_read = not survey.read.isdisjoint(places)  # the file, or the sheet's workbook
        if cause := survey.passed_over.get(run.path):
            spared.setdefault(cause, []).append(run)
        elif (is_read or places.isdisjoint(survey.unread)) and not places.isdisjoint(survey.roots):
            runs.append(run)
    for cause, some in spared.items():
        if kept := len(_not_given(write, survey, some)):
            advice = "delete it to remove them"
            _log.warning("%s, so its documents were kept (%s); %s", cause, f"{kept:,}", advice)
    return len(write.delete(_not_given(write, survey, runs)))


def _not_given(write: Write, survey: Survey, runs: list[Run]) -> list[str]:
    return [key for key in ids_in(write.ledger, runs) if key not in survey.ids]
