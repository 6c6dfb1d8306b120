"""The interface in each reader's language. These stand in for Django's functions, and give storable messages."""

from typing import Any

from django.utils import translation
from django.utils.formats import number_format

from aligner import messages
from aligner.messages import Message
from termbank.wording.sentences import recognized


class _RequestReader(messages.Reader):
    def pattern(self, message: Message) -> str:
        if self.language() == "en" or not message.code:
            return super().pattern(message)
        context, count = message.context, message.values.get("count")
        if not message.values and not context:
            found = translation.gettext(message.code)
            earlier = found == message.code and " " in found and recognized(found, self.language())
            return earlier.worded(self) if earlier and earlier.values else found
        if count is None:
            return translation.pgettext(context, message.code) if context else translation.gettext(message.code)
        forms = message.code, message.plural or message.code, int(count)
        return translation.npgettext(context, *forms) if context else translation.ngettext(*forms)

    def number(self, value: Any) -> str:
        return super().number(value) if self.language() == "en" else number_format(value, force_grouping=True)

    def language(self) -> str:
        return translation.get_language() or "en"


messages.reader = _RequestReader()


def gettext(text: str) -> Message:
    if isinstance(text, Message):
        return Message(text.code, text.plural, text.context, text.values, follows_reader=True)
    return pgettext("", text)


def pgettext(context: str, text: str) -> Message:
    return Message(text, context=context, follows_reader=True)


def ngettext(one: str, many: str, count: int) -> Message:
    return Message(one, many, values={"count": count}, follows_reader=True)
