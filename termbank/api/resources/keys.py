from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from termbank.accounts.services import full_url
from termbank.api.base import BankResource
from termbank.api.fields import Direction, direction
from termbank.banks.models import Role
from termbank.exports.scope import Scope
from termbank.formats.writers import PROFILES
from termbank.tools import keys
from termbank.tools.models import Key


class KeySerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Key
        fields = [
            *("id", "purpose", "name", "ending", "username", "created_at", "used_at"),
            *("source_language", "target_language", "domain", "other_languages", "format", "release", "pictures"),
        ]


class MadeKey(KeySerializer):
    key = serializers.CharField(source="secret", help_text="Only in this answer, as is `url`.")
    url = serializers.CharField()

    class Meta(KeySerializer.Meta):
        fields = [*KeySerializer.Meta.fields, "key", "url"]


class NewKey(Direction):
    purpose = serializers.ChoiceField(
        Key.Purpose.values,
        help_text="`checking` for LanguageTool clients, a glossary `file` (translators), a published `page` (admins).",
    )
    name = serializers.CharField(max_length=100)
    domain = serializers.CharField(max_length=200, default="", allow_blank=True)
    format = serializers.ChoiceField(list(PROFILES), default="tbx2", help_text="Of a file.")
    release = serializers.BooleanField(default=False, help_text="A file is the newest release, not the newest terms.")
    pictures = serializers.BooleanField(default=False, help_text="A TBX file comes in a ZIP with its pictures.")
    other_languages = serializers.BooleanField(default=False, help_text="A page shows all the bank's languages.")


class Keys(mixins.ListModelMixin, mixins.DestroyModelMixin, BankResource):
    """Keys for other tools: your own, or for an admin everyone's. Deleting one revokes it."""

    serializer_class = KeySerializer
    write_role = Role.VIEWER

    def rows(self) -> QuerySet[Key]:
        return keys.keys_for(self.bank, self.user)

    @extend_schema(request=NewKey, responses={201: MadeKey})
    def create(self, request: Request, **_: Any) -> Response:
        sent = self.sent(NewKey)
        scope = Scope(self.bank, *direction(self.bank, sent), sent["domain"])
        options = {name: sent[name] for name in ("purpose", "name", "format", "release", "pictures", "other_languages")}
        key, secret = keys.make_key(self.bank, user=self.user, scope=scope, **options)
        vars(key).update(secret=secret, url=full_url(request._request, keys.path_of(key, secret)))
        return self.answer(key, MadeKey, 201)
