"""What the review pages send."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from aligner.errors import UserError
from aligner.text.normalize import clean, fold
from termbank.banks.columns import choices
from termbank.banks.forms import LongText
from termbank.glossary.entries import PARTS_OF_SPEECH
from termbank.review import bulk
from termbank.review.models import Action, Card, Draft
from termbank.review.queue import BEST_FIRST, Queue, mentioning

State = Card.State
BULK_LIMIT = 1000
DECK_LIMIT = 8


def read(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise UserError(next(iter(form.errors.values()))[0])
    return form.cleaned_data


class NumbersField(forms.RegexField):
    """Ids with spaces between them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9]{1,18}( [0-9]{1,18})*$", max_length=40 * BULK_LIMIT, required=False, **options)

    def clean(self, value: Any) -> list[int]:
        return [int(number) for number in super().clean(value).split()]


def id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**62, **options)


class DeckForm(forms.Form):
    """Every request of the workbench says which cards it holds and how many more it wants."""

    held = NumbersField()
    want = forms.IntegerField(min_value=0, max_value=DECK_LIMIT, required=False)
    flagged = forms.BooleanField(required=False)


class SyncForm(forms.Form):
    unskip = forms.BooleanField(required=False)
    again = id_field(required=False)  # a card to send as it is now


class TokenForm(forms.Form):
    token = forms.UUIDField()
    show = forms.BooleanField(required=False)  # send the card back


class AddForm(forms.Form):
    token = forms.UUIDField(required=False)  # without one, the step cannot be repeated safely
    text = forms.CharField(error_messages={"required": _("Type the term first.")})


class CardForm(TokenForm):
    card = id_field()
    term = forms.CharField()  # finds the card again if a later run has replaced it
    text = forms.CharField(
        max_length=4000, required=False, error_messages={"max_length": _("A comment can have 4,000 characters.")}
    )


class DraftForm(CardForm):
    kind = forms.ChoiceField(choices=Draft.Kind.choices)


class StepForm(CardForm):
    action = forms.ChoiceField(choices=Action.choices)
    source = forms.CharField(required=False)
    choices = forms.JSONField(required=False)  # [[text, the proposal it came from], …]
    offered = forms.JSONField(required=False)
    new_sense = forms.BooleanField(required=False)
    definition = LongText()
    seen = id_field(required=False)
    saw_flag = forms.BooleanField(required=False)

    def clean_choices(self) -> list[list[str]]:
        choices = self.cleaned_data["choices"] or []
        if not isinstance(choices, list) or any(len(_texts(choice)) != 2 for choice in _few(choices)):
            raise forms.ValidationError(_("The chosen translations could not be read."))
        return choices

    def clean_offered(self) -> list[str]:
        return _texts(self.cleaned_data["offered"] or [])


def _few(values: list[Any]) -> list[Any]:
    if len(values) > 20:
        raise forms.ValidationError(_("A card takes at most 20 translations."))
    return values


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(text, str) and "\0" not in text for text in values):
        raise forms.ValidationError(_("The chosen translations could not be read."))
    return _few(values)


class FilterForm(forms.Form):
    q = forms.CharField(
        label=_("Text"), required=False, max_length=200, widget=forms.SearchInput({"dir": "auto", "data-search": ""})
    )
    state = forms.ChoiceField(
        label=_("State"),
        required=False,
        choices=[*(choice for choice in State.choices if choice[0] != State.HIDDEN), ("all", _("All"))],
    )
    least = forms.IntegerField(label=_("Confidence from, %"), required=False, min_value=0, max_value=100)
    most = forms.IntegerField(label=_("Confidence to, %"), required=False, min_value=0, max_value=100)
    frequency = forms.IntegerField(label=_("Frequency from"), required=False, min_value=0, max_value=10**9)
    pos = forms.ChoiceField(
        label=_("Part of speech"), required=False, choices=[("", _("Any")), *choices(PARTS_OF_SPEECH)]
    )
    words = forms.ChoiceField(
        label=_("Length"),
        required=False,
        choices=[
            ("", _("Any")),
            ("1", _("One word")),
            ("2+", _("Several words")),
            ("2", _("Two words")),
            ("3", _("Three words")),
            ("4+", _("Four or more")),
        ],
    )
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[
            ("", _("As in the queue")),
            ("confidence", _("Most confident")),
            ("doubt", _("Least confident")),
            ("frequency", _("Most frequent")),
        ],
    )

    def cards(self, queue: Queue) -> QuerySet[Card]:
        """The matching cards in order. A filter that cannot be read matches nothing."""
        if not self.is_valid():
            return Card.objects.none()
        chosen = self.cleaned_data
        state = chosen["state"] or State.PENDING
        cards = queue.cards(None if state == "all" else state)
        for word in fold(clean(chosen["q"])).split():
            cards = cards.filter(Q(folded__contains=word) if state == State.PENDING else mentioning(queue.bank, word))
        # The bounds go by the rounded figure that the table shows.
        if chosen["least"] is not None:
            cards = cards.filter(confidence__gte=(chosen["least"] - 0.5) / 100)
        if chosen["most"] is not None:
            cards = cards.filter(confidence__lt=(chosen["most"] + 0.5) / 100)
        if chosen["frequency"]:
            cards = cards.filter(frequency__gte=chosen["frequency"])
        if chosen["pos"]:
            cards = cards.filter(pos=chosen["pos"])
        if words := chosen["words"]:
            cards = cards.filter(words__gte=int(words[0])) if words.endswith("+") else cards.filter(words=int(words))
        orders = {
            "confidence": ("-confidence", "id"),
            "doubt": ("confidence", "-id"),
            "frequency": ("-frequency", "id"),
        }
        return cards.order_by(*orders.get(chosen["order"], BEST_FIRST))


class BulkForm(TokenForm):
    action = forms.ChoiceField(choices=[(action.value, action.label) for action in bulk.ACTIONS])
    picks = NumbersField()  # a card, then the proposal shown beside it or 0, and so on

    def clean_picks(self) -> dict[int, int]:
        numbers = self.cleaned_data["picks"]
        if not numbers:
            raise forms.ValidationError(_("Select some cards first."))
        if len(numbers) > 2 * BULK_LIMIT:
            raise forms.ValidationError(_("A bulk action takes at most %(count)s cards.") % {"count": BULK_LIMIT})
        return dict(zip(numbers[::2], numbers[1::2], strict=False))
