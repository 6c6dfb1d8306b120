import uuid
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.errors import UserError
from termbank.api.base import BankResource
from termbank.api.fields import Id
from termbank.api.resources.runs import named_card
from termbank.banks.models import Role
from termbank.review import deciding
from termbank.review.models import Comment
from termbank.wording import gettext as _


class CommentSerializer(serializers.ModelSerializer):
    proposal = serializers.IntegerField(source="card_id")
    uid = serializers.UUIDField(source="token")
    flag = serializers.BooleanField(help_text="It is the reason for a flag.")

    class Meta:
        model = Comment
        fields = ["id", "uid", "proposal", "text", "flag", "username", "created_at"]


class NewComment(serializers.Serializer):
    proposal = Id()
    text = serializers.CharField(max_length=4000)
    uid = serializers.UUIDField(
        default=uuid.uuid4, help_text="Make one up, and the request adds one comment however often it is sent."
    )


class CommentFilters(serializers.Serializer):
    proposal = Id(source="card", required=False)
    username = serializers.CharField(required=False)
    after = Id(source="pk__gt", required=False, help_text="Only comments with a higher id.")


class Comments(mixins.ListModelMixin, BankResource):
    """Remarks on proposals, oldest first."""

    serializer_class = CommentSerializer
    filters = CommentFilters
    read_role = write_role = Role.TRANSLATOR

    def rows(self) -> QuerySet[Comment]:
        return Comment.objects.filter(card__bank=self.bank)

    @extend_schema(request=NewComment, responses={201: CommentSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Whoever opens the proposal's card sees it."""
        sent = self.sent(NewComment)
        card = named_card(self.bank, sent["proposal"])
        deciding.comment(card=card, user=self.user, token=sent["uid"], text=sent["text"])
        comment = card.comments.filter(token=sent["uid"], username=self.user.username).first()
        if comment is None:
            raise UserError(_("Another comment has this uid; make up a new one."))
        return self.answer(comment, status=201)
