"""The page on which an admin names a bank's references, and shares the bank as one."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from aligner.errors import UserError
from termbank.banks.access import get_bank, readable_banks, signed_in
from termbank.banks.forms import number_from
from termbank.banks.models import Bank, Membership, Role
from termbank.banks.references import consultations_for, name_reference, share


@require_http_methods(["GET", "POST"])
def references(request: HttpRequest, slug: str) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.ADMIN), signed_in(request)
    if request.method == "POST":
        try:
            if "remove" in request.POST:
                bank.consultations.filter(pk=number_from(request.POST["remove"]) or 0).delete()
            elif "shared" in request.POST:
                share(bank, request.POST["shared"] == "yes")
            else:
                name_reference(bank, request.POST.get("reference", "").replace("\0", ""), user=user)
        except UserError as error:
            messages.error(request, str(error))
        return redirect("home:references", slug)
    named = [(pk, one, _shut_out(bank, one) if one else 0) for pk, one in consultations_for(bank, user)]
    others = readable_banks(user).exclude(pk=bank.pk).exclude(consulted_by__bank=bank)
    return render(request, "home/references.html", {"bank": bank, "named": named, "others": others})


def _shut_out(bank: Bank, reference: Bank) -> int:
    """How many of the team may not read it."""
    if reference.shared:
        return 0
    reads = Membership.objects.filter(bank=reference, user=OuterRef("user"))
    return bank.memberships.filter(~Exists(reads), user__is_superuser=False).count()
