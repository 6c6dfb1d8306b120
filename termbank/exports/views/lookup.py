from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from termbank.banks.access import get_bank
from termbank.banks.models import Role
from termbank.exports.models import Output

PAGE_SIZE = 50


def get_output(request: HttpRequest, slug: str, pk: int, role: str = Role.VIEWER, *, finished: str = "") -> Output:
    """With `finished`, only a finished output of that kind."""
    outputs = get_bank(request.user, slug, role).outputs.select_related("job")
    return get_object_or_404(outputs.filter(kind=finished).exclude(finished_at=None) if finished else outputs, pk=pk)
