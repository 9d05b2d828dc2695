"""The table of requests. A front end that offers all of them needs to know nothing else about any."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from waypost_model.errors import InputError
from waypost_server.service import (
    briefs,
    catalog,
    catalog_edits,
    commits,
    components,
    insertions,
    localization,
    opinions,
    reuse,
    status,
)
from waypost_server.service.params import NoParams
from waypost_server.service.session import Session
from waypost_server.service.suspects import BugParams


@dataclass(frozen=True)
class Request:
    params: type
    handler: Callable[[Session, Any], object]
    text_field: str = ""
    """The field that a bare string stands for, where a client can send no more."""

    def answer(self, session: Session, given: object) -> object:
        """Check plain JSON params, and answer them."""
        try:
            params: object = msgspec.convert({} if given in (None, []) else given, self.params)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise InputError(str(error)) from None
        return self.handler(session, params)


REQUESTS = {
    "localizeBug": Request(localization.LocalizeBug, localization.localize_bug, "report"),
    "suspectCommits": Request(BugParams, commits.suspect_commits, "report"),
    "commitDiff": Request(commits.CommitParams, commits.commit_diff, "commit"),
    "brief": Request(briefs.BriefParams, briefs.brief, "report"),
    "readOpinion": Request(opinions.ModelReply, opinions.read_reply),
    "findComponents": Request(components.FindComponents, components.find_components, "query"),
    "insertCall": Request(insertions.InsertCall, insertions.insert_call),
    "checkReuse": Request(reuse.CheckReuse, reuse.check_reuse, "rev"),
    "dismissSuggestion": Request(reuse.Dismissal, reuse.dismiss_suggestion),
    "status": Request(NoParams, status.status),
    "facets": Request(NoParams, components.facet_values),
    "rebuildIndex": Request(NoParams, status.rebuild_index),
    "catalogLookup": Request(catalog.CatalogParams, catalog.lookup),
    "catalogList": Request(catalog.CatalogParams, catalog.list_entries),
    "catalogExport": Request(catalog.CatalogTransfer, catalog.export_csv, "file"),
    "catalogAdd": Request(catalog_edits.CatalogAdd, catalog_edits.add, "location"),
    "catalogEdit": Request(catalog_edits.CatalogChange, catalog_edits.edit, "location"),
    "catalogRemove": Request(catalog_edits.EntryParams, catalog_edits.remove, "location"),
    "catalogImport": Request(catalog.CatalogTransfer, catalog_edits.import_csv, "file"),
}
