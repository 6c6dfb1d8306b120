from django.contrib.auth.password_validation import MinimumLengthValidator

from termbank.wording import gettext as _


class LongEnough(MinimumLengthValidator):
    """Django has no Arabic for this rule's message."""

    def get_error_message(self) -> str:
        return _("This password is too short. It must contain at least %(count)s characters.") % {
            "count": self.min_length
        }
