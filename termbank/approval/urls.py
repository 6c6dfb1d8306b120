from django.urls import path

from termbank.approval.views import guest, inbox, managing, queue

app_name = "approval"
urlpatterns = [
    path("", inbox.waiting, name="waiting"),
    path("notes/", inbox.every_note, name="notes"),
    path("notes/<int:pk>/", inbox.change_note, name="note"),
    path("notes/<int:pk>/answer/", inbox.answer, name="answer"),
    path("ask/", inbox.ask, name="ask"),
    path("entries/<int:pk>/comment/", inbox.comment, name="entry-comment"),
    path("entries/<int:pk>/sign/", queue.sign_entry, name="entry-sign"),
    path("queue/", queue.queue, name="queue"),
    path("queue/all/", queue.sign_all, name="all"),
    path("links/", managing.review_links, name="links"),
    path("links/<int:pk>/revoke/", managing.revoke, name="revoke"),
    path("approvers/", managing.approvers, name="approvers"),
]

# Outside any bank's address, which would tell a guest its name.
guest_urls = ([path("", guest.review, name="review")], "guest")
