"""Making, finding and revoking review links."""

import secrets
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from aligner.errors import UserError
from aligner.messages import language_name
from aligner.text.normalize import clean
from termbank.accounts.models import digest
from termbank.approval.models import LinkedEntry, Note, ReviewLink, Verdict
from termbank.approval.policy import require_own, waiting_by_code
from termbank.banks.access import banks_for, with_role
from termbank.banks.approvers import signer_for
from termbank.banks.models import Bank
from termbank.database import insert
from termbank.glossary.fields import clean_prose
from termbank.glossary.languages import closest
from termbank.wording import gettext as _

MAX_ENTRIES = 20_000
MAX_DAYS, USUAL_DAYS = 90, 14
MAX_NAME_LENGTH = 80
REQUESTS_A_MINUTE = 300

OPEN, REVOKED, EXPIRED, ORPHANED = "open", "revoked", "expired", "orphaned"


def grantable(bank: Bank, user: User | None) -> list[str]:
    """An admin, who names the approvers, can grant any language. A translator can grant those that they approve."""
    own = banks_for(user).filter(pk=bank.pk).first() if user and user.is_active else None
    if own is None or not with_role(own).can_edit:
        return []
    return own.languages if own.can_manage else list(filter(signer_for(own, user).approves, own.languages))


def choose_entries(bank: Bank, among: Iterable[int] | None, languages: Collection[str], *, waiting: bool) -> list[int]:
    """The bank's entries, or those of them `among` these; with `waiting`, only those with a draft in the languages."""
    if waiting:
        codes = [code for code in waiting_by_code(bank) if closest(code, bank.languages) in languages]
        ids = set(bank.terms.filter(waits=True, language__in=codes).values_list("concept", flat=True))
    else:
        ids = set(bank.concepts.values_list("pk", flat=True))
    return sorted(ids if among is None else ids.intersection(among))


def make_link(
    bank: Bank,
    *,
    user: User,
    title: str,
    languages: Sequence[str],
    among: Iterable[int] | None = None,
    waiting: bool = True,
    days: int = USUAL_DAYS,
    message: str = "",
) -> tuple[ReviewLink, str]:
    """Gives the link and its path, which cannot be had again. Its entries are fixed from now on."""
    require_own(bank, languages)
    allowed = grantable(bank, user)
    if refused := [language for language in languages if language not in allowed]:
        raise UserError(
            _("You do not approve %(language)s, so you cannot let someone else do so.")
            % {"language": language_name(refused[0])}
        )
    ids = choose_entries(bank, among, languages, waiting=waiting)
    if not ids:
        raise UserError(_("None of these entries waits in those languages.") if waiting else _("No entry is chosen."))
    if len(ids) > MAX_ENTRIES:
        raise UserError(
            _("That is %(count)s entries, and a link holds at most %(limit)s. Choose some on the Terms page.")
            % {"count": len(ids), "limit": MAX_ENTRIES}
        )
    key = secrets.token_urlsafe(24)
    with transaction.atomic():
        link = bank.review_links.create(
            digest=digest(key),
            title=clean(title)[:100],
            message=clean_prose(message),
            languages=[language for language in bank.languages if language in languages],
            size=len(ids),
            created_by=user,
            expires_at=timezone.now() + timedelta(days=days),
        )
        insert(LinkedEntry, ["link_id", "concept_id"], [(link.pk, pk) for pk in ids])
    # In the query, not the path: Django logs the path of a request that fails.
    return link, f"{reverse('guest:review')}?key={key}"


def with_states(bank: Bank, links: Iterable[ReviewLink]) -> list[ReviewLink]:
    """A link works only while its maker could still make it."""
    links = list(links)
    running = [link for link in links if not link.revoked_at and link.expires_at > timezone.now()]
    allowed = {maker: set(grantable(bank, maker)) for maker in {link.created_by for link in running}}
    for link in links:
        if link in running:
            link.state = OPEN if allowed[link.created_by] >= set(link.languages) else ORPHANED
        else:
            link.state = REVOKED if link.revoked_at else EXPIRED
    return links


def find_link(key: str) -> ReviewLink | None:
    link = ReviewLink.objects.filter(digest=digest(key)).select_related("bank", "created_by").first()
    return link if link and with_states(link.bank, [link])[0].state == OPEN else None


def links_of(bank: Bank) -> QuerySet[ReviewLink]:
    """Newest first, with how many terms were `approved` and `comments` made through each."""
    approved = Verdict.objects.standing().filter(link=OuterRef("pk")).values("link").annotate(n=Sum("count"))
    comments = Note.objects.filter(link=OuterRef("pk")).values("link").annotate(n=Count("*"))
    counts = {"approved": approved, "comments": comments}
    rows = bank.review_links.select_related("created_by").order_by("-pk")
    return rows.annotate(**{name: Coalesce(Subquery(found.values("n")), 0) for name, found in counts.items()})


def revoke(bank: Bank, link: ReviewLink, user: User) -> None:
    """What was signed through it stays."""
    if not (bank.can_manage or link.created_by_id == user.pk):
        raise UserError(_("Only its maker or an admin can revoke a link."))
    bank.review_links.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now())


def allow_request(link: ReviewLink) -> bool:
    """Each web process counts for itself, as it does for the API."""
    counter = f"review-link {link.digest} {time.time() // 60:.0f}".replace(" ", ":")
    cache.add(counter, 0, 120)
    return cache.incr(counter) <= REQUESTS_A_MINUTE
