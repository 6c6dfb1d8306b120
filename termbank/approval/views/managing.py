"""Naming approvers, and making and revoking review links."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from aligner.errors import UserError
from termbank.accounts.services import full_url
from termbank.accounts.showing import show_secret, shown_secret
from termbank.approval import links, policy
from termbank.approval.forms import LinkForm
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import SearchForm, errors_into
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Role
from termbank.banks.selection import Selection
from termbank.wording import gettext as _


def approvers(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    members = list(bank.memberships.select_related("user").order_by("user__username"))
    if request.method == "POST":
        # Only what differs from the page as it was drawn, so that another admin's changes stay.
        was, now = set(request.POST.getlist("was")), set(request.POST.getlist("on"))
        with locked(bank):
            if "required" in was ^ now:
                policy.require_sign_off(bank, "required" in now)
            for member in members:
                changed = {code: key in now for code in bank.languages if (key := f"{member.pk}:{code}") in was ^ now}
                if changed:
                    add = {code for code, is_on in changed.items() if is_on}
                    policy.name_approver(member, add=add, remove=changed.keys() - add)
        messages.success(request, _("The sign-off settings are saved."))
        return redirect("approval:approvers", slug)
    named = {code for member in members if member.user.is_active for code in member.approves}
    context = {
        "bank": bank,
        "members": members,
        "unnamed": [code for code in bank.languages if code not in named],
        "waiting_count": sum(policy.waiting_by_code(bank).values()),
    }
    return render(request, "approval/approvers.html", context)


def _selection(request: HttpRequest, bank: Bank) -> Selection:
    """As the Terms page sends it. With no `entry`, it is all that the filter finds."""
    asked = request.GET.copy()
    given = [*asked.getlist("entry"), *request.POST.getlist("entry")]
    asked.setlist("entry", [pk for listed in given for pk in listed.split(",")])
    if not given:
        asked["all"] = "1"
    return SearchForm(asked, bank).selection()


@never_cache
def review_links(request: HttpRequest, slug: str) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request)
    try:
        selection = _selection(request, bank)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("banks:terms", slug)
    is_whole = selection.entries is None and not (selection.query or selection.filters.narrow)
    languages, among = links.grantable(bank, user), None if is_whole else selection.ids(bank)
    given = ",".join(map(str, selection.entries or ()))
    initial = {"languages": [code for code in languages if code != bank.source_language][:1] or languages}
    if request.GET.get("for") in languages:
        initial["languages"] = [request.GET["for"]]
    data = request.POST if "link-title" in request.POST else None
    form = LinkForm(data, languages, initial | {"waiting": not given})
    if form.is_valid():
        with errors_into(form):
            return show_secret(request, links.make_link(bank, user=user, among=among, **form.cleaned_data)[1])
    path = shown_secret(request)
    made = links.find_link(path.partition("?key=")[2]) if path else None
    page = Paginator(links.links_of(bank), 20).get_page(request.GET.get("page"))
    context = {
        "bank": bank,
        "form": form if languages else None,
        "chosen_count": None if among is None else len(among),
        "given": given,
        "address": full_url(request, path) if made else "",
        "page": page,
        "links": links.with_states(bank, page),
    }
    return render(request, "approval/links.html", context)


@require_POST
def revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    try:
        links.revoke(bank, get_object_or_404(bank.review_links, pk=pk), signed_in(request))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("approval:links", slug)
