from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.utils.translation import gettext_lazy as _

from termbank.accounts import throttle
from termbank.accounts.services import find_user
from termbank.banks.forms import line
from termbank.banks.models import Role

_PASSWORD_HELP = _("At least 8 characters, not a common password, and not only digits.")


class SignInForm(auth.AuthenticationForm):
    error_messages = auth.AuthenticationForm.error_messages | {
        "invalid_login": _("That name and password do not match an account."),
    }

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not name or not self.cleaned_data.get("password") or self.request is None:
            return self.cleaned_data
        if not throttle.allow_attempt(name, self.request.META.get("REMOTE_ADDR", "")):
            message = _("Too many failed attempts. Try again in %(count)s minutes.")
            raise forms.ValidationError(message, code="throttled", params={"count": throttle.WINDOW_MINUTES})
        if user := find_user(name):
            self.cleaned_data["username"] = user.username
        cleaned = super().clean()
        throttle.forget_attempts(name)
        return cleaned


class ShortHelp(forms.BaseForm):
    """One line of help in place of Django's lists."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.help_text = _PASSWORD_HELP if name.endswith("password1") else ""


class NewAccountForm(ShortHelp, auth.UserCreationForm):
    pass


class NewPasswordForm(ShortHelp, auth.SetPasswordForm):
    pass


class ChangePasswordForm(ShortHelp, auth.PasswordChangeForm):
    pass


_ROLES_BY_USE = [(role.value, role.label) for role in (Role.TRANSLATOR, Role.VIEWER, Role.ADMIN)]


class InvitationForm(forms.Form):
    label = forms.CharField(label=_("Who is it for?"), max_length=100, required=False, widget=line())
    role = forms.ChoiceField(label=_("Role"), choices=_ROLES_BY_USE)


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150, widget=line())
    role = forms.ChoiceField(label=_("Role"), choices=_ROLES_BY_USE)
